// Writes dist/: one flat folder with main.js, worker.js, the chunks that they load lazily, and the built-in skills.
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { deno, fail, TOP } from "./deno.ts";

const dist = join(TOP, "dist");
rmSync(dist, { recursive: true, force: true });
for (const entry of ["main.ts", "src/sandbox/worker.ts"]) {
  const { success, stderr } = await deno("bundle", "--minify", "--code-splitting", "--outdir", dist, entry);
  if (!success) fail(stderr);
}
cpSync(join(TOP, "skills"), join(dist, "skills"), { recursive: true });
console.error("Built dist/. Run it with: deno run -A --unstable-worker-options dist/main.js");
