import { formatBytes } from "../../shared/limits.ts";
import { defineCommand, SOURCE_OPTIONS } from "../command.ts";
import { print, printError, table } from "../terminal.ts";
import { runTool } from "../tool-command.ts";

export default defineCommand({
  usage: "NAME",
  options: SOURCE_OPTIONS,
  examples: ["assets csv-profile"],
  async run(invocation) {
    const load = async () => (await import("../../tools/list-assets.ts")).listAssets;
    await runTool(invocation, "read", load, { name: invocation.args[0] }, ({ result }) => {
      if (result.length === 0) return printError("The skill has no files besides SKILL.md");
      print(
        table(result.map((row) => [row.path, formatBytes(row.size ?? 0).padStart(9), row.mime_type ?? ""])).join("\n"),
      );
    });
  },
});
