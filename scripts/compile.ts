// deno task compile [TARGET…]: one binary in release/ for this machine, for each target given, or for "all".
import { join } from "node:path";
import { V8_FLAGS } from "../src/config/program.ts";
import { deno, fail } from "./deno.ts";

const TARGETS = ["unknown-linux-gnu", "apple-darwin", "pc-windows-msvc"].flatMap((
  system,
) => [`x86_64-${system}`, `aarch64-${system}`]);

/** What the launcher may need. It gives up net and run at start unless an option needs them; it never has ffi or sys. */
const PERMISSIONS = ["--allow-read", "--allow-write", "--allow-env", "--allow-net", "--allow-run", "--no-prompt"];

const targets = Deno.args[0] === "all" ? TARGETS : Deno.args.length > 0 ? Deno.args : [Deno.build.target];
const unknown = targets.find((target) => !TARGETS.includes(target));
if (unknown) fail(`There is no target ${unknown}: choose "all", or from ${TARGETS.join(", ")}`);

await import("./build.ts");
for (const target of targets) {
  const output = join("release", `skillshelf-${target}${target.includes("windows") ? ".exe" : ""}`);
  const embedded = ["--include", "dist/worker.js", "--include", "dist/skills"];
  const options = [
    "--no-config",
    "--no-check",
    "--unstable-worker-options",
    V8_FLAGS,
    "--target",
    target,
    "--output",
    output,
  ];
  const { success, stderr } = await deno("compile", ...PERMISSIONS, ...embedded, ...options, "dist/main.js");
  if (!success && /denort/.test(stderr)) {
    fail(
      `${
        stderr.split("Stack backtrace")[0]
      }\nCannot compile for ${target}: deno compile could not get its base runtime, denort. ` +
        `Allow the download, or set DENORT_BIN to the denort of Deno ${Deno.version.deno} for this target.`,
    );
  }
  if (!success) fail(stderr);
  console.error(`${stderr}Wrote ${output}`);
}
