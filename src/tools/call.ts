// The one way into a tool, for MCP and for the command line.
import { join } from "node:path";
import type * as z from "zod/v4";
import { messageOf, Refusal, UsageError } from "../shared/errors.ts";
import { appendLine, log } from "../shared/log.ts";
import { didYouMean } from "../shared/nearest.ts";
import { quote, shorten } from "../shared/text.ts";
import type { Context, Tool } from "./tool.ts";

type Arguments = Record<string, unknown>;

function describeIssue(issue: z.core.$ZodIssue, tool: Tool): string {
  const known = Object.keys(tool.input.shape);
  if (issue.code === "unrecognized_keys" && issue.path.length === 0) {
    return `there is no argument ${quote(issue.keys[0])}.${
      didYouMean(issue.keys[0], known) || ` It takes: ${
        known.map((name) => `${name} (${tool.input.shape[name].description})`).join(", ")
      }`
    }`;
  }
  const where = shorten(issue.path.join("."), 80);
  return issue.code === "invalid_type" && issue.input === undefined
    ? `${where} is required`
    : `${where}: ${issue.message}`;
}

function parse<Input extends z.ZodObject>(tool: Tool<Input>, given: Arguments): z.output<Input> {
  // Many clients send null for an argument that they leave out.
  const present = Object.fromEntries(
    Object.entries(given).filter(([, value]) => value !== null && value !== undefined),
  );
  const parsed = tool.input.safeParse(present, { reportInput: true });
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.slice(0, 5).map((issue) => describeIssue(issue, tool));
  throw new UsageError(`Cannot call ${tool.name}: ${issues.join("; ")}`);
}

export function chooseProjects({ session, transport }: Context, paths: string[], why: string): void {
  if (transport === "http") throw new Refusal(`Cannot use ${why} over HTTP: the server's owner chooses its folders`);
  session.chooseProjects(paths, why);
}

/** A line of the operations log. It names things, and never holds their content. */
export function logOperation(
  context: Context,
  op: string,
  outcome: "done" | "unchanged" | "refused",
  details: Arguments,
): void {
  const line = JSON.stringify({ version: 1, ts: new Date().toISOString(), op, outcome, ...details });
  appendLine(join(context.session.settings.data.home, "logs", "operations.jsonl"), line);
}

function logChange(
  context: Context,
  tool: Tool,
  given: Arguments,
  result: Arguments | undefined,
  error?: unknown,
): void {
  const text = (value: unknown): string | undefined => typeof value === "string" ? shorten(value, 1024) : undefined;
  const rows = Array.isArray(result?.result) ? result.result as Arguments[] : [result];
  for (const row of rows) {
    const outcome = !row ? "refused" : row.edited === false || row.trashed === false ? "unchanged" : "done";
    logOperation(context, tool.name, outcome, {
      skill: text(given.name),
      path: text(row?.path ?? given.path ?? given.script_path),
      trash_path: text(row?.trash_path),
      exit_code: row?.exit_code,
      // What follows the cause of a failed run is the installer's output.
      reason: row ? undefined : text(tool.toolset === "run" ? messageOf(error).split(": ")[0] : messageOf(error)),
    });
  }
}

export async function callTool<Input extends z.ZodObject, Output>(
  tool: Tool<Input, Output>,
  given: Arguments,
  context: Context,
): Promise<Output> {
  log("debug", `Calling ${tool.name}`);
  try {
    const input = parse(tool, given);
    const projects = input.project_roots as string[] | undefined;
    if (projects?.length) chooseProjects(context, projects, "project_roots");
    const output = await tool.run(input, context);
    if (!tool.hints.readOnlyHint) logChange(context, tool, given, output as Arguments);
    return output;
  } catch (error) {
    if (!tool.hints.readOnlyHint) logChange(context, tool, given, undefined, error);
    throw error;
  }
}
