import { join } from "node:path";

export const TOP = join(import.meta.dirname!, "..");

/** Runs the Deno that runs this script, in the project's folder. */
export async function deno(...args: string[]): Promise<{ success: boolean; stderr: string }> {
  const { success, stderr } = await new Deno.Command(Deno.execPath(), { args, cwd: TOP, env: { NO_COLOR: "1" } })
    .output();
  return { success, stderr: new TextDecoder().decode(stderr) };
}

export function fail(message: string): never {
  console.error(message);
  Deno.exit(1);
}
