import type { Environment } from "../config/folders.ts";
import type { Settings } from "../config/settings.ts";

export interface Option {
  type: "string" | "boolean";
  multiple?: boolean;
  short?: string;
  /** The value's name in the help. */
  value?: string;
  help: string;
}

export type Options = Record<string, Option>;

export type Flags<Given extends Options> = {
  [Name in keyof Given]?: Given[Name]["type"] extends "boolean" ? boolean
    : Given[Name]["multiple"] extends true ? string[]
    : string;
};

export const COMMON_OPTIONS = {
  "json": { type: "boolean", help: "Print the result as JSON" },
  "log-level": { type: "string", value: "LEVEL", help: "debug, info, warning or error" },
  "help": { type: "boolean", short: "h", help: "Show this help" },
  "version": { type: "boolean", help: "Show the version" },
} as const satisfies Options;

export const SOURCE_OPTIONS = {
  "skills-dir": {
    type: "string",
    multiple: true,
    value: "DIR",
    help: "A writable root, instead of the project's and the user's",
  },
  "library": { type: "string", multiple: true, value: "DIR", help: "A protected root" },
  "git": { type: "string", multiple: true, value: "URL[#REF]", help: "A protected root from git" },
  "include": { type: "string", multiple: true, value: "GLOB", help: "Only skills whose name or path matches" },
  "exclude": { type: "string", multiple: true, value: "GLOB", help: "No skills whose name or path matches" },
  "sync-timeout": { type: "string", value: "TIME", help: "The time limit of a git sync (default 2m)" },
  "read-only": { type: "boolean", help: "Change and run nothing" },
} as const satisfies Options;

export const SERVER_OPTIONS = {
  ...SOURCE_OPTIONS,
  "toolsets": { type: "string", value: "LIST", help: "Any of use,inspect,author (default all; over HTTP use,inspect)" },
  "allow-run": { type: "boolean", help: "Offer the tools that run scripts, with your rights" },
  "catalog-bytes": {
    type: "string",
    value: "N",
    help: "The size of the catalog in the tool list (default 8000; 0 for none)",
  },
  "sync-interval": {
    type: "string",
    value: "TIME",
    help: "The time between git syncs (default 5m; 0 for only at start)",
  },
  "poll": { type: "boolean", help: "Poll for changes instead of watching, for network drives" },
} as const satisfies Options;

export interface Invocation<Given extends Options = Options> {
  flags: Flags<Given & typeof COMMON_OPTIONS>;
  args: string[];
  env: Environment;
  settings(): Settings;
}

export interface Command<Given extends Options = Options> {
  /** The arguments: `[NAME]` is optional, and `NAME…` may repeat. */
  usage: string;
  /** What to say in place of the usage. */
  tooManyArguments?: string;
  options: Given;
  examples: string[];
  /** Returns the exit status, if it is not 0. */
  run(invocation: Invocation<Given>): Promise<number | void>;
}

export function defineCommand<const Given extends Options>(command: Command<Given>): Command {
  return command as unknown as Command;
}
