import { defineCommand, SOURCE_OPTIONS } from "../command.ts";
import { readInputText } from "../input.ts";
import { runTool, showMessage } from "../tool-command.ts";

export default defineCommand({
  usage: "NAME TITLE TEXT",
  options: SOURCE_OPTIONS,
  examples: [
    'note csv-profile "Bank exports" "Skip the first three lines."',
    "skillshelf note csv-profile Findings - < findings.md",
  ],
  async run(invocation) {
    const [name, title, text] = invocation.args;
    const input = { name, title, content: text === "-" ? await readInputText("-") : text };
    await runTool(
      invocation,
      "write",
      async () => (await import("../../tools/store-note.ts")).storeNote,
      input,
      showMessage,
    );
  },
});
