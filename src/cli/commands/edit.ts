import { UsageError } from "../../shared/errors.ts";
import { defineCommand, SOURCE_OPTIONS } from "../command.ts";
import { readInputText } from "../input.ts";
import { runTool, showMessage } from "../tool-command.ts";

export default defineCommand({
  usage: "NAME [PATH]",
  options: {
    "old": { type: "string", value: "TEXT", help: "A passage that occurs exactly once" },
    "new": { type: "string", value: "TEXT", help: "Its replacement" },
    "description": { type: "string", short: "d", value: "TEXT", help: "A new description" },
    "body-file": { type: "string", value: "FILE", help: "New instructions, or - for stdin" },
    ...SOURCE_OPTIONS,
  },
  examples: ["edit release-notes scripts/main.py --old Hello --new Welcome"],
  async run(invocation) {
    const { flags, args: [name, path] } = invocation;
    if (
      (flags.old === undefined) !== (flags.new === undefined) ||
      (flags.old ?? flags.description ?? flags["body-file"]) === undefined
    ) {
      throw new UsageError("Give --old with --new, or --description, or --body-file");
    }
    const body = flags["body-file"] && await readInputText(flags["body-file"]);
    const input = { name, path, body, description: flags.description, old_text: flags.old, new_text: flags.new };
    await runTool(invocation, "write", async () => (await import("../../tools/edit.ts")).edit, input, showMessage);
  },
});
