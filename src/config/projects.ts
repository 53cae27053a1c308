import { dirname, join, sep } from "node:path";
import { lstatOf, statOf } from "../shared/disk.ts";
import { attempt, Refusal } from "../shared/errors.ts";
import { quote } from "../shared/text.ts";
import { absolutePath, type Environment, homeFolder } from "./folders.ts";

export const SKILL_FOLDERS = [join(".agents", "skills"), join(".claude", "skills"), ".skill"];
const MARKERS = [
  ".git",
  ".agents",
  ".claude",
  ".skill",
  "package.json",
  "pyproject.toml",
  "setup.py",
  "Cargo.toml",
  "go.mod",
];

export interface Projects {
  paths: string[];
  why: string;
}

/** Asks first, because touching a path outside the user's own `--allow-read` would prompt. */
export function isGranted(name: "read" | "write", path: string): boolean {
  return Deno.permissions.querySync({ name, path }).state === "granted";
}

export function defaultProjects(env: Environment): Projects {
  if (env.CLAUDE_PROJECT_DIR) return { paths: [absolutePath(env.CLAUDE_PROJECT_DIR, env)], why: "CLAUDE_PROJECT_DIR" };
  const why = "the project around the working directory";
  let folder = attempt(Deno.cwd);
  // The home folder has markers of its own, but its skills are the user's.
  while (folder && folder !== homeFolder(env) && isGranted("read", folder)) {
    if (MARKERS.some((marker) => lstatOf(join(folder!, marker)))) return { paths: [folder], why };
    folder = dirname(folder) === folder ? undefined : dirname(folder);
  }
  return { paths: [], why };
}

/** The project that a model's path stands for. It never opens more than a project's three skill folders. */
export function chosenProject(given: string, env: Environment): string {
  const path = absolutePath(given, env);
  if (given === "" || !isGranted("read", path) || !statOf(path)?.isDirectory) {
    throw new Refusal(`Cannot use project ${quote(given)}: it is not a readable folder; give its absolute path`);
  }
  return path;
}

function ownSkillFolder(path: string): string | undefined {
  return SKILL_FOLDERS.find((folder) => path.endsWith(sep + folder));
}

export function skillFoldersOf(project: string): string[] {
  return ownSkillFolder(project) ? [project] : SKILL_FOLDERS.map((folder) => join(project, folder));
}
