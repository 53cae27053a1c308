import type * as z from "zod/v4";
import type { Tool } from "../tools/tool.ts";
import { type SourceInvocation, withContext } from "./context.ts";
import { plain, print, printJson, withProgress } from "./terminal.ts";

/** The tool is given as a loader, so that it loads while the worker starts. */
export type ToolLoader<Input extends z.ZodObject, Output> = () => Promise<Tool<Input, Output>>;

/** Runs a tool's own handler, and prints the result as JSON or through `show`. */
export async function runTool<Input extends z.ZodObject, Output>(
  invocation: SourceInvocation,
  access: Parameters<typeof withContext>[1],
  load: ToolLoader<Input, Output>,
  input: z.input<Input>,
  show: (output: Output) => void,
): Promise<Output> {
  return await withContext(invocation, access, async (context) => {
    const [{ callTool }, tool] = await Promise.all([import("../tools/call.ts"), load()]);
    const output = await withProgress("Working", callTool(tool, input, context));
    if (invocation.flags.json) printJson(output);
    else show(output);
    return output;
  });
}

export function showMessage({ message, warnings = [] }: { message: string; warnings?: string[] }): void {
  print([message, ...warnings.map((warning) => `Warning: ${warning}`)].map(plain).join("\n"));
}
