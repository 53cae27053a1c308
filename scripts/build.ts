// Writes dist/: main.js, worker.js, what stands in for their slowest imports, and the built-in skills.
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { deno, fail, TOP } from "./deno.ts";

/** The SDK imports these for features that skillshelf never uses. They would add a fifth to start-up. */
const UNUSED = ["ajv", "ajv-formats", "zod/v3", "zod-to-json-schema"];
const REPLACED = new RegExp(`from ?"(?:${[...UNUSED, "node:module"].join("|")})"`, "g");

const dist = join(TOP, "dist");
rmSync(dist, { recursive: true, force: true });
// Not split into chunks: Deno reads every chunk at start, needed or not. In one file, lazy modules still run lazily.
for (const [entry, name] of [["main.ts", "main.js"], ["src/sandbox/worker.ts", "worker.js"]]) {
  const output = join(dist, name);
  const { success, stderr } = await deno(
    "bundle",
    "--minify",
    ...UNUSED.map((name) => `--external=${name}`),
    "--output",
    output,
    entry,
  );
  if (!success) fail(stderr);
  Deno.writeTextFileSync(output, Deno.readTextFileSync(output).replace(REPLACED, 'from"./stand-ins.js"'));
}
cpSync(join(TOP, "scripts", "stand-ins.js"), join(dist, "stand-ins.js"));
cpSync(join(TOP, "skills"), join(dist, "skills"), { recursive: true });
console.error("Built dist/. Run it with: deno run -A --unstable-worker-options dist/main.js");
