import { Refusal, UsageError } from "../../shared/errors.ts";
import { plural } from "../../shared/text.ts";
import { defineCommand, SOURCE_OPTIONS } from "../command.ts";
import { type SourceInvocation, withContext } from "../context.ts";
import { print, printError, printJson, table } from "../terminal.ts";
import { runTool, showMessage } from "../tool-command.ts";

function list(invocation: SourceInvocation, name: string | undefined): Promise<void> {
  return withContext(invocation, "read", async ({ session }) => {
    const result = await session.use((library) => library.listTrash(name));
    if (invocation.flags.json) return printJson({ result, total: result.length });
    if (result.length === 0) return printError(name ? "The trash has nothing of this skill" : "The trash is empty");
    const rows = result.map((
      entry,
    ) => [entry.name, entry.path ?? "(whole skill)", entry.reason, entry.trashed_at, entry.trash_path]);
    print(table(rows, Infinity).join("\n"));
  });
}

function empty(invocation: SourceInvocation, name: string | undefined, isConfirmed: boolean): Promise<void> {
  return withContext(invocation, "write", async (context) => {
    const paths = (await context.session.use((library) => library.listTrash(name))).map((entry) => entry.trash_path);
    if (paths.length > 0 && !isConfirmed && !confirm(`Delete ${plural(paths.length, "item")} for good?`)) {
      throw new Refusal("Nothing was deleted: answer y on a terminal, or add --yes");
    }
    const deleted = await context.session.use((library) => library.emptyTrash(paths));
    (await import("../../tools/call.ts")).logOperation(context, "empty_trash", "done", { skill: name, deleted });
    if (invocation.flags.json) printJson({ deleted });
    else print(`Deleted ${plural(deleted, "item")}`);
  });
}

export default defineCommand({
  usage: "[NAME] [PATH]",
  options: {
    "dry-run": { type: "boolean", help: "Say what trashing a skill would move" },
    "list": { type: "boolean", help: "List the trash, or one skill's part of it (the default without NAME)" },
    "empty": { type: "boolean", help: "Delete the trash, or one skill's part of it, for good" },
    "yes": { type: "boolean", short: "y", help: "Do not ask before emptying" },
    ...SOURCE_OPTIONS,
  },
  examples: ["trash release-notes", "trash release-notes references/old.md", "trash --list", "trash --empty"],
  async run(invocation) {
    const { flags, args: [name, path] } = invocation;
    if ([flags.empty, flags.list, flags["dry-run"], path].filter(Boolean).length > 1) {
      throw new UsageError("Give only one of PATH, --dry-run, --list and --empty");
    }
    if (flags.empty) return await empty(invocation, name, flags.yes === true);
    if (flags.list || name === undefined) return await list(invocation, name);
    if (path !== undefined) {
      await runTool(invocation, "write", async () => (await import("../../tools/trash-asset.ts")).trashAsset, {
        name,
        path,
      }, showMessage);
    } else {
      const load = async () => (await import("../../tools/trash-skill.ts")).trashSkill;
      await runTool(invocation, "write", load, { name, force: !flags["dry-run"] }, showMessage);
    }
  },
});
