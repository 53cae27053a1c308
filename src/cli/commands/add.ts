import { defineCommand, SOURCE_OPTIONS } from "../command.ts";
import { readInput } from "../input.ts";
import { runTool, showMessage } from "../tool-command.ts";

export default defineCommand({
  usage: "NAME PATH FILE",
  options: { overwrite: { type: "boolean", help: "Replace a file, keeping its previous version" }, ...SOURCE_OPTIONS },
  examples: [
    "add release-notes references/style.md ./style.md",
    "echo 'Be brief.' | skillshelf add release-notes tone.md -",
  ],
  async run(invocation) {
    const { flags, args: [name, path, file] } = invocation;
    const input = {
      name,
      path,
      content: (await readInput(file)).toBase64(),
      encoding: "base64" as const,
      overwrite: flags.overwrite,
    };
    await runTool(
      invocation,
      "write",
      async () => (await import("../../tools/add-asset.ts")).addAsset,
      input,
      showMessage,
    );
  },
});
