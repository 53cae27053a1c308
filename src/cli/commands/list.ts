import { plural } from "../../shared/text.ts";
import { defineCommand, SOURCE_OPTIONS } from "../command.ts";
import { plain, print, printError, table } from "../terminal.ts";
import { runTool } from "../tool-command.ts";
import { number } from "../values.ts";

export default defineCommand({
  usage: "",
  options: { limit: { type: "string", value: "N", help: "At most this many" }, ...SOURCE_OPTIONS },
  examples: ["list", "list --library ./skills --json"],
  async run(invocation) {
    const load = async () => (await import("../../tools/list-all.ts")).listAll;
    await runTool(
      invocation,
      "read",
      load,
      { limit: number("--limit", invocation.flags.limit) },
      ({ result, total, skipped, notice }) => {
        const rows = result.map((row, index) => {
          const hasNamesake = result[index - 1]?.name === row.name || result[index + 1]?.name === row.name;
          return [hasNamesake ? `${row.name} (${row.path})` : row.name, row.description];
        });
        if (rows.length > 0) print(table(rows).join("\n"));
        const hint = total === 0 ? ": skillshelf doctor shows where it looked, and skillshelf new makes one" : "";
        printError(
          `${plural(total, "skill")}${skipped ? `, ${skipped.count} skipped (skillshelf doctor lists all)` : hint}`,
        );
        for (const { path, reason } of skipped?.first ?? []) printError(plain(`Skipped ${path}: ${reason}`));
        if (notice) printError(plain(notice));
      },
    );
  },
});
