// Every tool and command, through each interface, at each size.
import { join } from "node:path";
import { sleep } from "../src/shared/time.ts";
import { type Arguments, type Client, HttpClient, StdioClient } from "./clients.ts";
import { type BenchLibrary, stageLargeSkills } from "./libraries.ts";
import { medianTime, printTable, runCommand, type Setting, SKILLSHELF } from "./setting.ts";

interface Turn {
  name: string;
  query: string;
  /** Differs for each round and interface. */
  id: string;
  /** Made by an earlier operation. */
  made: string;
}

type Operation = [
  label: string,
  tool: string | undefined,
  input: (turn: Turn) => Arguments,
  command?: (turn: Turn) => string[],
];

const OPERATIONS: Operation[] = [
  ["list", "skill_list_all", () => ({}), () => ["list"]],
  ["search", "skill_search_index", ({ query }) => ({ query }), ({ query }) => ["search", "--", query]],
  ["search, pasted task", "skill_search_index", ({ query }) => ({ query: `${query} ${TASK}` })],
  [
    "search, substring",
    "skill_search_index",
    () => ({ query: "retry budget", mode: "substring" }),
    () => ["search", "--mode=substring", "retry budget"],
  ],
  ["search, regex", "skill_search_index", () => ({ query: "retry\\s+(budget|limit)", mode: "regex" })],
  ["load", "skill_get_detail", ({ name }) => ({ name }), ({ name }) => ["show", name]],
  [
    "read a file",
    "skill_read_asset",
    ({ name }) => ({ name, path: "reference.md" }),
    ({ name }) => ["read", name, "reference.md"],
  ],
  ["list files", "skill_list_assets", ({ name }) => ({ name }), ({ name }) => ["assets", name]],
  ["list notes", "skill_list_notes", ({ name }) => ({ name })],
  ["server info", "skill_server_info", () => ({}), () => ["doctor"]],
  ["validate one", "skill_validate", ({ name }) => ({ name })],
  [
    "create",
    "skill_create",
    ({ id }) => ({ name: id, description: "A new skill." }),
    ({ id }) => ["new", id, "-d", "A new skill."],
  ],
  [
    "edit",
    "skill_edit",
    ({ made, id }) => ({ name: made, description: id }),
    ({ made, id }) => ["edit", made, "-d", id],
  ],
  [
    "add a file",
    "skill_add_asset",
    ({ name, id }) => ({ name, path: `${id}.md`, content: id }),
    ({ name, id }) => ["add", name, `${id}.md`, "-"],
  ],
  [
    "add two files",
    "skill_add_assets",
    ({ made, id }) => ({ name: made, assets: ["a", "b"].map((file) => ({ path: `${id}/${file}`, content: id })) }),
  ],
  [
    "note",
    "skill_store_note",
    ({ name, id }) => ({ name, title: id, content: id }),
    ({ name, id }) => ["note", name, id, id],
  ],
  [
    "trash a file",
    "skill_trash_user_asset",
    ({ name, id }) => ({ name, path: `${id}.md` }),
    ({ name, id }) => ["trash", name, `${id}.md`],
  ],
  ["trash a skill", "skill_trash_user_skill", ({ id }) => ({ name: id }), ({ id }) => ["trash", id]],
  ["restore", "skill_restore", ({ id }) => ({ name: id }), ({ id }) => ["restore", id]],
  [
    "change variables",
    "skill_set_env",
    ({ made, id }) => ({ name: made, variables: { KEY: id } }),
    ({ made }) => ["env", made, "--clear"],
  ],
  [
    "run a script",
    "skill_run_script",
    ({ name }) => ({ name, script_path: "hello.sh" }),
    ({ name }) => ["run", name, "hello.sh"],
  ],
  ["run Python", "skill_run_python", () => ({ code: "print(1)" })],
];

const TASK =
  "Our team keeps customer orders in a spreadsheet and a small database. Compare the two, find duplicate and " +
  "missing rows, fix dates and currencies, then write a report with charts of revenue by region and month. Add tests, " +
  "run them in continuous integration, and deploy the nightly job in a container with alerts when it fails.";

type Perform = (operation: Operation, turn: Turn) => Promise<unknown> | undefined;

async function column(
  face: string,
  library: BenchLibrary,
  rounds: number,
  perform: Perform,
): Promise<(number | string)[]> {
  const turnOf = (round: number): Turn => ({
    name: library.names[round % library.names.length],
    query: library.queries[round % library.queries.length],
    id: `${face}-${library.names.length === 1 ? library.names[0] : "made"}-${round}`,
    made: `${face}-${library.names.length === 1 ? library.names[0] : "made"}-0`,
  });
  const times: (number | string)[] = [];
  // Later operations work on what earlier ones made, so they never take more rounds.
  let available = rounds;
  for (const operation of OPERATIONS) {
    const isWrite = OPERATIONS.indexOf(operation) >= OPERATIONS.findIndex(([label]) => label === "create");
    let done = 0;
    const time = await medianTime(
      isWrite ? available : rounds,
      async (round) => (done += Number(await perform(operation, turnOf(round)) !== null)),
    );
    if (isWrite && done > 0) available = done;
    times.push(done > 0 ? time : "");
  }
  return times;
}

async function overMcp(
  face: string,
  client: Client,
  library: BenchLibrary,
  size: number,
): Promise<(number | string)[]> {
  await client.call("skill_search_index", { query: "warm" });
  await sleep(500 + size / 4);
  return await column(face, library, 40, ([, tool, input], turn) => client.call(tool!, input(turn))).finally(() =>
    client.close()
  );
}

export async function operations(setting: Setting): Promise<void> {
  const largeRoot = join(setting.scratch, "large-skills");
  stageLargeSkills(largeRoot);
  const subjects: [string, BenchLibrary, number][] = [
    ...setting.sizes.map((size): [string, BenchLibrary, number] => [`${size} skills`, setting.library(size), size]),
    ["5,000 files", { root: largeRoot, names: ["many-files"], queries: ["next step"] }, 2],
    ["1,000 notes", { root: largeRoot, names: ["many-notes"], queries: ["something learnt"] }, 2],
  ];
  const faces: Record<string, (library: BenchLibrary, size: number) => Promise<(number | string)[]>> = {
    stdio: async (library, size) =>
      overMcp(
        "stdio",
        await StdioClient.start([...SKILLSHELF, "--allow-run"], setting.env(library.root)),
        library,
        size,
      ),
    HTTP: async (library, size) => {
      const command = [...SKILLSHELF, "--http", "0", "--toolsets", "use,inspect,author", "--allow-run"];
      return overMcp("http", await HttpClient.start(command, setting.env(library.root)), library, size);
    },
    CLI: (library) =>
      column(
        "cli",
        library,
        5,
        async ([, , , command], turn) =>
          command ? await runCommand([...SKILLSHELF, ...command(turn)], setting.env(library.root)) : null,
      ),
  };
  for (const [face, measure] of Object.entries(faces)) {
    const columns: (number | string)[][] = [];
    for (const [, library, size] of subjects) columns.push(await measure(library, size));
    const rows = OPERATIONS.map(([label], index) => [label, ...columns.map((times) => times[index])]).filter((row) =>
      row[1] !== ""
    );
    printTable(`${face}, median ms`, ["Operation", ...subjects.map(([label]) => label)], rows);
  }
}
