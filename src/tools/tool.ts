import * as z from "zod/v4";
import type { GitSources } from "../git/sync.ts";
import type { Session } from "../sandbox/session.ts";
import type { Toolset } from "./toolsets.ts";

// Compiling a schema costs more at start-up than it saves on the few small messages that a server sees.
z.config({ jitless: true });

export interface Context {
  session: Session;
  git: GitSources;
  transport: "stdio" | "http" | "cli";
  toolsets: Toolset[];
  signal?: AbortSignal;
  /** The size of a reply in characters, when it is not the default. A terminal has no limit. */
  budget?: number;
}

export interface Hints {
  readOnlyHint: boolean;
  destructiveHint: boolean;
  idempotentHint: boolean;
  openWorldHint: boolean;
}

export const READS: Hints = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };
/** Only ever adds. */
export const ADDS: Hints = { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false };
/** May replace or remove, even though the trash can bring it back. */
export const CHANGES: Hints = { ...ADDS, destructiveHint: true };
export const RUNS: Hints = { ...CHANGES, openWorldHint: true };

export interface Tool<Input extends z.ZodObject = z.ZodObject, Output = unknown> {
  name: string;
  toolset: Toolset;
  description: string;
  hints: Hints;
  input: Input;
  run(input: z.output<Input>, context: Context): Promise<Output>;
  /** The result for `markdown_output`. */
  markdown?(output: Output): string;
}

export function defineTool<Input extends z.ZodObject, Output>(tool: Tool<Input, Output>): Tool<Input, Output> {
  return tool;
}

/** Text that can be stored: JSON can carry half a surrogate pair, and UTF-8 cannot. */
export const storable = z.string().refine(
  (text) => text.isWellFormed(),
  "holds a lone surrogate, which is not valid Unicode",
);

export const objectArgument = z.record(z.string(), z.unknown());
export const nameArgument = z.string().min(1).describe("Skill name or path");
export const markdownArgument = z.boolean().optional().describe("Reply in Markdown");
export const projectRootsArgument = z.array(z.string()).max(32).optional().describe(
  "Absolute project folders whose skills to serve from now on",
);
export const pageArguments = {
  limit: z.int().min(1).optional().describe("Most rows"),
  cursor: z.string().optional().describe("next_cursor of the last page"),
};
