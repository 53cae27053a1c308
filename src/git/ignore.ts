import { dirname, join, relative } from "node:path";
import { isGranted } from "../config/projects.ts";
import { lstatOf } from "../shared/disk.ts";
import { toSlashes } from "../shared/paths.ts";

export type GitState = "outside" | "ignored" | "untracked" | "tracked" | "unknown";

function workTreeOf(path: string): string | undefined {
  const folder = dirname(path);
  if (folder === path || !isGranted("read", folder)) return undefined;
  return lstatOf(join(folder, ".git")) ? folder : workTreeOf(folder);
}

/** How git sees a file at this real path, which need not exist yet. */
export async function gitWouldCommit(file: string): Promise<GitState> {
  const cwd = workTreeOf(file);
  if (!cwd) return "outside";
  if (Deno.permissions.querySync({ name: "run" }).state !== "granted") return "unknown";
  const { git } = await import("./command.ts");
  const path = `./${toSlashes(relative(cwd, file))}`;
  const exitOf = async (...args: string[]): Promise<number | null> => (await git(args, { cwd, seconds: 20 })).exit_code;
  // A tracked file never counts as ignored.
  const ignored = await exitOf("check-ignore", "--quiet", "--", path).catch(() => null);
  if (ignored !== 1) return ignored === 0 ? "ignored" : "unknown";
  return await exitOf("--literal-pathspecs", "ls-files", "--error-unmatch", "--", path) === 0 ? "tracked" : "untracked";
}
