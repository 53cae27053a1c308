// How long a change on disk takes to show in the list, and in a search.
import { join } from "node:path";
import { sleep } from "../src/shared/time.ts";
import { StdioClient } from "./clients.ts";
import { printTable, runCommand, type Setting, SKILLSHELF, timed } from "./setting.ts";
import { stageLibrary } from "./libraries.ts";

export async function reload(setting: Setting): Promise<void> {
  const size = setting.sizes[1] ?? setting.sizes[0];
  const { root } = stageLibrary(join(setting.scratch, "reloaded"), size, setting.source);
  const env = setting.env(root);
  const git = (...args: string[]): Promise<void> =>
    runCommand(["git", "-C", root, "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", ...args], env);
  const write = (folder: string, word: string): void => {
    Deno.mkdirSync(folder, { recursive: true });
    Deno.writeTextFileSync(join(folder, "SKILL.md"), `---\nname: 0-${word}\ndescription: ${word}\n---\n`);
  };
  const commit = async (branch: string): Promise<void> => {
    for (const args of [["checkout", "-qb", branch], ["add", "-A"], ["commit", "-qm", branch]]) await git(...args);
  };
  await git("init", "-q");
  await commit("before");
  for (const { name } of [...Deno.readDirSync(root)].filter(({ name }) => name !== ".git").slice(0, 2000)) {
    Deno.writeTextFileSync(join(root, name, "SKILL.md"), "\nOne more line.\n", { append: true });
  }
  write(join(root, "zzz"), "checkedout");
  await commit("after");
  await git("checkout", "-q", "before");

  const client = await StdioClient.start(SKILLSHELF, env);
  await client.call("skill_search_index", { query: "warm" });
  const changes: [string, string, () => unknown][] = [
    ["A skill is added", "added", () => write(join(root, "new"), "added")],
    ["It is edited", "edited", () => write(join(root, "new"), "edited")],
    [
      "A skill is linked",
      "linked",
      () => (write(`${root}-elsewhere`, "linked"), Deno.symlinkSync(`${root}-elsewhere`, join(root, "link"))),
    ],
    ["It is edited behind the link", "behind", () => write(`${root}-elsewhere`, "behind")],
    ["git checks out 2,000 changed skills", "checkedout", () => git("checkout", "-q", "after")],
  ];
  const rows: (string | number)[][] = [];
  for (const [label, word, change] of changes) {
    await sleep(1500);
    await change();
    const until = (tool: string, args: Record<string, unknown>): Promise<number> =>
      timed(async () => {
        while (!JSON.stringify(await client.call(tool, args)).includes(`0-${word}`)) await sleep(5);
      });
    const listed = await until("skill_list_all", { limit: 10 });
    rows.push([label, listed, listed + await until("skill_search_index", { query: `0-${word}`, limit: 1 })]);
  }
  await client.close();
  printTable(`Hot reload, ${size} skills`, ["Change", "In the list, ms", "In a search, ms"], rows);
}
