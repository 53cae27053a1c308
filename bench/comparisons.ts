// Targets that are a ratio to something else: a direct run, another validator, a bare HTTP server.
import { join } from "node:path";
import { sleep } from "../src/shared/time.ts";
import { type Client, HttpClient, StdioClient } from "./clients.ts";
import { BASELINE, median, printTable, runCommand, type Setting, SKILLSHELF, timed, withRoot } from "./setting.ts";

/** The median time of each, taking turns after one round to warm up. */
async function inTurns(rounds: number, works: (() => Promise<unknown>)[]): Promise<number[]> {
  const times = works.map((): number[] => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, work] of works.entries()) times[index].push(await timed(work));
  }
  return times.map((all) => median(all.slice(1)));
}

export async function runs(setting: Setting): Promise<void> {
  const { root, names: [name] } = setting.library(setting.sizes[0]);
  Deno.writeTextFileSync(join(root, name, "hello.py"), "print('hello')\n");
  const client = await StdioClient.start([...SKILLSHELF, "--allow-run"], setting.env(root));
  const rows: (string | number)[][] = [];
  for (const [program, script_path] of [["bash", "hello.sh"], ["python3", "hello.py"]]) {
    const [direct, served] = await inTurns(40, [
      () => runCommand([program, join(root, name, script_path)], setting.env(root)),
      () => client.call("skill_run_script", { name, script_path }),
    ]);
    rows.push([script_path, direct, served, served - direct]);
  }
  await client.close();
  printTable("Running a script, ms", ["Script", "Directly", "Through skillshelf", "Difference"], rows);
}

export async function validation(setting: Setting): Promise<void> {
  const { root } = setting.library(1000);
  const contenders = [
    { name: "skillshelf --frontmatter-only", command: [...SKILLSHELF, "validate", "--frontmatter-only", "{root}"] },
    { name: "skillshelf, all rules", command: [...SKILLSHELF, "validate", "{root}"] },
    ...setting.validators,
  ];
  const times = await inTurns(
    5,
    contenders.map((other) => () => runCommand(withRoot(other, root), setting.env(root), 1)),
  );
  const rows = contenders.map((
    { name },
    index,
  ) => [name, times[index], times[index] / times[0], times[index] / times[1]]);
  printTable("Validating 1,000 skills", ["Validator", "ms", "× frontmatter only", "× all rules"], rows);
}

const CLIENTS = 50;
const ROUND_MS = 4_000;

async function requestsPerSecond(call: (count: number) => Promise<unknown>): Promise<number> {
  let count = 0;
  const end = performance.now() + ROUND_MS;
  const time = await timed(() =>
    Promise.all(Array.from({ length: CLIENTS }, async () => {
      while (performance.now() < end) await call(count++);
    }))
  );
  return count / time * 1000;
}

/** A failed request ends the run, so a table means that there were none. */
export async function httpLoad(setting: Setting): Promise<void> {
  const size = setting.sizes[1] ?? setting.sizes[0];
  const { root, names } = setting.library(size);
  const bare: Client = await HttpClient.start([...BASELINE, "0"], setting.env(root));
  const ours: Client = await HttpClient.start([...SKILLSHELF, "--http", "0"], setting.env(root));
  await ours.call("skill_search_index", { query: "warm" });
  await sleep(1000);
  const rows: (string | number)[][] = [];
  for (let round = 1; round <= 5; round++) {
    const theirs = await requestsPerSecond(() => bare.call("echo", { text: "hello" }));
    const loads = await requestsPerSecond((count) =>
      ours.call("skill_get_detail", { name: names[count % names.length] })
    );
    rows.push([String(round), theirs, loads, loads / theirs, ours.memory("VmRSS")]);
  }
  await Promise.all([bare.close(), ours.close()]);
  printTable(`HTTP, ${CLIENTS} clients, ${size} skills`, [
    "Round",
    "Baseline, calls/s",
    "skillshelf, loads/s",
    "Ratio",
    "skillshelf MB",
  ], rows);
}
