// Where this program's own files are: from source, in the bundle, or in a compiled binary.
import { join } from "node:path";

const isBundled = !import.meta.url.endsWith(".ts");
// The bundle is one flat folder.
const top = isBundled ? import.meta.dirname! : join(import.meta.dirname!, "..", "..");

/** By default V8 lets garbage take up to 64 MB in each thread before it collects. A program cannot change that itself. */
export const V8_FLAGS = "--v8-flags=--max-semi-space-size=2,--heap-growing-percent=25";

export function builtinSkills(): string {
  return join(top, "skills");
}

export function workerModule(): URL {
  return new URL(isBundled ? "./worker.js" : "../sandbox/worker.ts", import.meta.url);
}

/** The folder that Deno must be allowed to read in order to start the worker. */
export function codeFolder(): string {
  return isBundled ? top : join(top, "src");
}

/** The command that starts this same program again, with absolute paths. */
export function ownCommand(): string[] {
  if (Deno.build.standalone) return [Deno.execPath()];
  const program = isBundled
    ? ["--no-config", "--unstable-worker-options", join(top, "main.js")]
    : ["--config", join(top, "deno.json"), join(top, "main.ts")];
  return [Deno.execPath(), "run", "--quiet", "-A", V8_FLAGS, ...program];
}
