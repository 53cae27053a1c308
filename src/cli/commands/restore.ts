import { resolve } from "node:path";
import { defineCommand, SOURCE_OPTIONS } from "../command.ts";
import { runTool, showMessage } from "../tool-command.ts";

export default defineCommand({
  usage: "NAME [PATH]",
  options: {
    "trash-path": { type: "string", value: "PATH", help: "A version from trash --list, instead of the newest" },
    ...SOURCE_OPTIONS,
  },
  examples: ["restore release-notes", "restore release-notes scripts/main.py"],
  async run(invocation) {
    const { flags, args: [name, path] } = invocation;
    const input = { name, path, trash_path: flags["trash-path"] && resolve(flags["trash-path"]) };
    await runTool(
      invocation,
      "write",
      async () => (await import("../../tools/restore.ts")).restore,
      input,
      showMessage,
    );
  },
});
