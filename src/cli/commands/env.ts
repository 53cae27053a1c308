import { Refusal, UsageError } from "../../shared/errors.ts";
import { LIMITS } from "../../shared/limits.ts";
import { defineCommand, SOURCE_OPTIONS } from "../command.ts";
import { promptSecret, readInputText } from "../input.ts";
import { plain, print, printError } from "../terminal.ts";
import { runTool } from "../tool-command.ts";

const VALUE_ELSEWHERE =
  "Give only the variable's name. Its value is read from a hidden prompt or stdin, to stay out of your history";

async function readValue(key: string): Promise<string> {
  if (Deno.stdin.isTerminal()) return await promptSecret(`Value of ${key} (hidden): `);
  // The last line end is echo's, not the secret's.
  return (await readInputText("-", LIMITS.envFileBytes)).replace(/\r?\n$/, "");
}

export default defineCommand({
  usage: "NAME [KEY]",
  tooManyArguments: VALUE_ELSEWHERE,
  options: {
    remove: { type: "string", multiple: true, value: "KEY", help: "Remove a variable" },
    clear: { type: "boolean", help: "Remove all variables" },
    ...SOURCE_OPTIONS,
  },
  examples: [
    "env release-notes",
    "env release-notes API_TOKEN",
    "skillshelf env release-notes API_TOKEN < token.txt",
    "env release-notes --remove API_TOKEN",
  ],
  async run(invocation) {
    const { flags, args: [name, key] } = invocation;
    if (key !== undefined && !/^[A-Za-z_]\w*$/.test(key)) {
      throw new UsageError(VALUE_ELSEWHERE);
    }
    const value = key && await readValue(key);
    // Usually the command before the pipe has failed.
    if (value === "") {
      throw new Refusal(`The value is empty, so ${key} was left as it was: --remove deletes a variable`);
    }
    const input = { name, variables: key && value ? { [key]: value } : {}, remove: flags.remove, clear: flags.clear };
    await runTool(invocation, "run", async () => (await import("../../tools/set-env.ts")).setEnv, input, ({ keys }) => {
      if (key) printError(`Set ${key}. The skill's variables:`);
      if (keys.length > 0) print(keys.map(plain).join("\n"));
      else printError("The skill now has no variables: skillshelf env NAME KEY sets one");
    });
  },
});
