// Spawn to first list, search, load and memory, beside the baseline and the peers.
import { V8_FLAGS } from "../src/config/program.ts";
import { sleep } from "../src/shared/time.ts";
import { type Arguments, StdioClient } from "./clients.ts";
import { BASELINE, median, medianTime, printTable, type Setting, SKILLSHELF, timed, withRoot } from "./setting.ts";

type Call = [string, Arguments];
interface Dialect {
  /** Absent where the tool list is the list of skills. */
  list?: Call;
  search?(query: string): Call;
  load(name: string): Call;
}

/** By a tool that gives the server away. */
const DIALECTS: Record<string, Dialect> = {
  skill_list_all: {
    list: ["skill_list_all", {}],
    search: (query) => ["skill_search_index", { query }],
    load: (name) => ["skill_get_detail", { name }],
  },
  skill_crud: {
    list: ["skill_crud", { operation: "list" }],
    search: (search) => ["skill_crud", { operation: "list", search }],
    load: (skill_name) => ["skill_crud", { operation: "get", skill_name, include_content: true }],
  },
  get_skill_details: {
    list: ["list_skills", {}],
    // It has no search: a model must get the whole list, as the later versions' search does.
    search: () => ["list_skills", {}],
    load: (skill_name) => ["get_skill_details", { skill_name }],
  },
  activate_skill: { list: ["list_skills", {}], load: (name) => ["activate_skill", { name }] },
  load_skill: { load: (skill) => ["load_skill", { skill }] },
  echo: { list: ["echo", { text: "hello" }], load: (text) => ["echo", { text }] },
};

interface Contender {
  label: string;
  command: string[];
  env(round: number): Record<string, string>;
  startOnly?: boolean;
  times: number[];
}

async function firstList(
  { command, env }: Contender,
  round: number,
): Promise<{ client: StdioClient; dialect: Dialect }> {
  const client = await StdioClient.start(command, env(round));
  const { tools = [] } = await client.request("tools/list");
  const dialect = tools.map(({ name }) => DIALECTS[name]).find(Boolean);
  if (!dialect) throw new Error(`${command.join(" ")} has no tool that the benchmark knows`);
  if (dialect.list) await client.call(...dialect.list);
  return { client, dialect };
}

export async function startup(setting: Setting): Promise<void> {
  for (const size of setting.sizes) {
    const { root, names, queries } = setting.library(size);
    const env = (): Record<string, string> => setting.env(root);
    const contenders: Contender[] = [
      { label: "Baseline B", command: BASELINE, env, times: [] },
      { label: "skillshelf", command: SKILLSHELF, env, times: [] },
      {
        label: "skillshelf, no V8 flags",
        command: SKILLSHELF.filter((part) => part !== V8_FLAGS),
        // Deno keeps one compiled form of a file, for one set of flags.
        env: () => ({ ...env(), DENO_DIR: `${setting.scratch}/deno` }),
        times: [],
      },
      {
        label: "skillshelf, no cache",
        command: SKILLSHELF,
        env: (round) => setting.env(root, `cold-${size}-${round}`),
        times: [],
      },
      ...size > 5000
        ? []
        : setting.peers.map((peer) => ({ label: peer.name, command: withRoot(peer, root), env, times: [] })),
    ];
    // Round 0 fills the caches. The contenders take turns, so that noise hits them alike.
    const rounds = size > 5000 ? 3 : 7;
    for (let round = 0; round <= rounds; round++) {
      for (const contender of contenders) {
        let client: StdioClient | undefined;
        const time = await timed(async () => ({ client } = await firstList(contender, round)));
        if (round > 0) contender.times.push(time);
        else if (contender === contenders[1]) await client!.call("skill_search_index", { query: queries[0] });
        await client!.close();
      }
    }
    const rows: (string | number)[][] = [];
    for (const contender of contenders) {
      const { client, dialect: { search, load } } = await firstList(contender, rounds + 1);
      const first = search ? await timed(() => client.call(...search(queries[0]))) : "";
      await sleep(size / 4);
      const searching = search
        ? await medianTime(200, (round) => client.call(...search(queries[round % queries.length])))
        : "";
      const loading = await medianTime(500, (round) => client.call(...load(names[round % names.length])));
      const time = median(contender.times);
      rows.push([
        contender.label,
        time,
        time / median(contenders[0].times),
        first,
        searching,
        loading,
        client.memory("VmHWM"),
      ]);
      await client.close();
    }
    printTable(`${size} skills over stdio`, [
      "Server",
      "First list, ms",
      "× B",
      "First search, ms",
      "Search, ms",
      "Load, ms",
      "Peak MB",
    ], rows);
  }
}
