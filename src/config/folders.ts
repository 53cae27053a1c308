import { join, resolve } from "node:path";
import { Refusal } from "../shared/errors.ts";
import type { DataFolders } from "./types.ts";

export type Environment = Record<string, string | undefined>;

export function homeFolder(env: Environment): string | undefined {
  return (Deno.build.os === "windows" ? env.USERPROFILE : env.HOME) || undefined;
}

/** A client's config is not read by a shell, so `~` arrives as it was typed. */
export function absolutePath(given: string, env: Environment): string {
  const home = homeFolder(env);
  return resolve(home && /^~(?:[\\/]|$)/.test(given) ? home + given.slice(1) : given);
}

/** Where applications keep files. The libraries for this load node:os and node:process, a sixth of start-up. */
export function platformFolder(kind: "config" | "data", env: Environment): string | undefined {
  const inHome = (...parts: string[]): string | undefined => homeFolder(env) && join(homeFolder(env)!, ...parts);
  const isData = kind === "data";
  if (Deno.build.os === "darwin") return inHome("Library", "Application Support");
  if (Deno.build.os === "windows") {
    return (isData ? env.LOCALAPPDATA : env.APPDATA) || inHome("AppData", isData ? "Local" : "Roaming");
  }
  return isData ? env.XDG_DATA_HOME || inHome(".local", "share") : env.XDG_CONFIG_HOME || inHome(".config");
}

export function dataFolders(env: Environment): DataFolders {
  const platform = platformFolder("data", env);
  const given = env.SKILLSHELF_HOME || (platform && join(platform, "skillshelf"));
  if (!given) throw new Refusal("Cannot choose a data folder because HOME is not set: set HOME or SKILLSHELF_HOME");
  const home = absolutePath(given, env);
  return { home, trash: env.TRASH_DIR ? absolutePath(env.TRASH_DIR, env) : join(home, "trash") };
}
