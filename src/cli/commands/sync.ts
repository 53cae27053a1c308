import { UsageError } from "../../shared/errors.ts";
import { defineCommand, SOURCE_OPTIONS } from "../command.ts";
import { exitOnSignal, gitSources } from "../context.ts";
import { print, printJson, table, withProgress } from "../terminal.ts";
import type { SyncState } from "../../git/mirror.ts";

export function syncTable(states: SyncState[]): string[] {
  const rows = states.map((
    { source, state, commit, synced_at, error, warning },
  ) => [source, state, commit?.slice(0, 12) ?? "no copy", error ?? [synced_at, warning].filter(Boolean).join(", ")]);
  return table(rows, Infinity);
}

export default defineCommand({
  usage: "",
  options: SOURCE_OPTIONS,
  examples: ["sync --git https://github.com/anthropics/skills#main"],
  async run({ flags, settings }) {
    const git = gitSources(settings(), flags);
    if (git.states.length === 0) {
      throw new UsageError("There is no git source to sync: give --git URL, or set SKILLS_GIT_URL");
    }
    exitOnSignal();
    await withProgress("Syncing", git.sync());
    const result = git.states;
    if (flags.json) printJson({ result, total: result.length });
    else print(syncTable(result).join("\n"));
    return result.every(({ state }) => state === "ok") ? 0 : 1;
  },
});
