import { resolve } from "node:path";
import { lstatOf } from "../../shared/disk.ts";
import { LIMITS } from "../../shared/limits.ts";
import { defineCommand, SOURCE_OPTIONS } from "../command.ts";
import { readInputText } from "../input.ts";
import { plain, printContent, printError } from "../terminal.ts";
import { runTool } from "../tool-command.ts";
import { duration } from "../values.ts";

export default defineCommand({
  usage: "NAME SCRIPT [ARG…]",
  options: {
    "timeout": {
      type: "string",
      value: "TIME",
      help: `The time limit (default ${LIMITS.runSeconds}s, at most ${LIMITS.maxRunSeconds}s)`,
    },
    "working-dir": {
      type: "string",
      value: "DIR",
      help: "A folder inside the skill, or an absolute one inside the project",
    },
    "stdin": { type: "boolean", help: "Pass standard input on to the script" },
    ...SOURCE_OPTIONS,
  },
  examples: ['run csv-profile scripts/profile.py "$PWD/data.csv"', "run release-notes scripts/main.py -- --since v1.2"],
  async run(invocation) {
    const { flags, args: [name, script_path, ...args] } = invocation;
    const stdin = flags.stdin ? await readInputText("-") : undefined;
    const input = {
      name,
      script_path,
      args,
      stdin,
      working_dir: flags["working-dir"],
      timeout: duration("--timeout", flags.timeout),
    };
    const load = async () => (await import("../../tools/run-script.ts")).runScript;
    const { exit_code } = await runTool(invocation, "run", load, input, (result) => {
      printContent(result.stdout);
      printContent(result.stderr, Deno.stderr);
      if (result.timed_out) printError("skillshelf: The script was stopped at its time limit: --timeout allows longer");
      else if (result.exit_code !== 0) printError(`skillshelf: The script exited with status ${result.exit_code}`);
      const local = result.exit_code && !flags["working-dir"] &&
        args.find((arg) => arg !== resolve(arg) && lstatOf(arg));
      if (local) {
        printError(
          plain(`skillshelf: Scripts run in their skill's folder. For your own ${local}, give ${resolve(local)}`),
        );
      }
    });
    return exit_code === 0 ? 0 : 1;
  },
});
