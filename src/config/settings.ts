import { join } from "node:path";
import { type GitSource, parseSource } from "../git/source.ts";
import { UsageError } from "../shared/errors.ts";
import { absolutePath, dataFolders, type Environment } from "./folders.ts";
import type { DataFolders } from "./types.ts";

export interface NamedFolder {
  path: string;
  /** The flag or variable that gave it. */
  why: string;
}

/** Where skills come from, as given by flags and variables. */
export interface Settings {
  env: Environment;
  named: NamedFolder[];
  libraries: string[];
  git: GitSource[];
  /** SKILLS_DIR, when other settings make it a protected library. */
  bundled?: { path: string; overlay?: string };
  include: string[];
  exclude: string[];
  data: DataFolders;
  logFile: string;
}

export interface SourceFlags {
  "skills-dir"?: string[];
  library?: string[];
  git?: string[];
  include?: string[];
  exclude?: string[];
}

const ROOT_VARIABLES = ["USER_SKILLS_DIR", "MCP_SKILLS_DIR", "SKILL_MCP_DIR", "SKILLS_DIR"];

export function resolveSettings(flags: SourceFlags, env: Environment): Settings {
  const absolute = (path: string): string => {
    // An unset shell variable would otherwise serve the working directory.
    if (path === "") throw new UsageError("A folder option has an empty value: give it a path");
    return absolutePath(path, env);
  };
  const fromFlags = (flags["skills-dir"] ?? []).map((path) => ({ path: absolute(path), why: "--skills-dir" }));
  const variables = fromFlags.length > 0 ? [] : ROOT_VARIABLES.filter((name) => env[name]);
  const isBundled = variables.includes("SKILLS_DIR") && !!(env.USER_SKILLS_DIR || env.SKILLS_GIT_URL);
  const fromVariables = variables.filter((name) => !(isBundled && name === "SKILLS_DIR"))
    .map((name) => ({ path: absolute(env[name]!), why: name }));

  const git = (flags.git ?? []).map((given) => parseSource(given, env));
  if (env.SKILLS_GIT_URL) git.push(parseSource(env.SKILLS_GIT_URL, env, env.SKILLS_GIT_BRANCH));
  const data = dataFolders(env);
  return {
    env,
    named: [...fromFlags, ...fromVariables],
    libraries: (flags.library ?? []).map(absolute),
    git: [...new Map(git.map((source) => [source.label, source])).values()],
    bundled: isBundled
      ? { path: absolute(env.SKILLS_DIR!), overlay: env.USER_SKILLS_DIR ? absolute(env.USER_SKILLS_DIR) : undefined }
      : undefined,
    include: flags.include ?? [],
    exclude: flags.exclude ?? [],
    data,
    logFile: env.LOG_FILE ? absolute(env.LOG_FILE) : join(data.home, "logs", "skillshelf.log"),
  };
}

export function hasNamedRoots(settings: Settings): boolean {
  return settings.named.length > 0 || settings.bundled !== undefined;
}
