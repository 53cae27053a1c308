#!/usr/bin/env node
// The command that npm installs: runs the bundle on the Deno of the `deno` package.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import process from "node:process";
import { fileURLToPath } from "node:url";

// The package's own launcher does not pass signals on, so its executable is started directly.
const deno = createRequire(import.meta.url)("deno/install_api.cjs").runInstall();
const main = fileURLToPath(new URL("../dist/main.js", import.meta.url));
// The V8 flags are those of src/config/program.ts.
const options = [
  "--quiet",
  "-A",
  "--no-config",
  "--unstable-worker-options",
  "--v8-flags=--max-semi-space-size=2,--heap-growing-percent=25",
];
const args = ["run", ...options, main, ...process.argv.slice(2)];
const child = spawn(deno, args, { stdio: "inherit", env: { DENO_NO_UPDATE_CHECK: "1", ...process.env } });

const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
for (const signal of signals) process.on(signal, () => child.kill(signal));
child.on("exit", (code, signal) => {
  if (!signal) process.exit(code);
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
