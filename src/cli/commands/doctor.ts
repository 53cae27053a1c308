import { ownCommand } from "../../config/program.ts";
import type { SyncState } from "../../git/mirror.ts";
import type { LibraryStatus } from "../../library/listing.ts";
import { type Handshake, handshake } from "../../mcp/handshake.ts";
import { HOW_TO_GET, which } from "../../run/interpreters.ts";
import { type Grants } from "../../sandbox/grants.ts";
import { Session } from "../../sandbox/session.ts";
import { encode, plural } from "../../shared/text.ts";
import { VERSION } from "../../shared/version.ts";
import { changesThings, chooseToolsets } from "../../tools/toolsets.ts";
import { defineCommand, SERVER_OPTIONS } from "../command.ts";
import { exitOnSignal, gitSources } from "../context.ts";
import { serverArgs } from "../server-args.ts";
import { plain, print, printJson, style, table, withProgress } from "../terminal.ts";
import { catalogBytes } from "./serve.ts";
import { syncTable } from "./sync.ts";

interface Report extends LibraryStatus {
  version: string;
  data_folder: string;
  catalog: { bytes: number; limit: number; skills: number };
  sandbox: Grants;
  sync: SyncState[];
  interpreters: Record<string, string | null>;
  handshake: Handshake;
}

function describe(report: Report): string {
  const { roots, skipped, shadowed, catalog, sandbox, handshake } = report;
  const rows = (cells: string[][]): string[] => table(cells, Infinity);
  const sections: Record<string, string[]> = {
    [`skillshelf ${report.version}`]: [plain(`Data folder: ${report.data_folder}`)],
    "Roots, earliest first": rows(
      roots.map((
        root,
      ) => [
        root.path,
        root.exists ? plural(root.skills, "skill") : "absent",
        root.protected ? "protected" : "writable",
        root.why,
      ]),
    ),
    "Skipped": skipped.map(({ path, reason }) => plain(`${path}: ${reason}`)),
    "Shadowed": shadowed.map(({ path, by }) => plain(`${path}: an earlier root has this name, in ${by}`)),
    "Overlays whose skill has moved or gone (move each to its skill's new path)": report.orphaned_overlays.map(plain),
    "Catalog": [
      `${catalog.bytes} of ${catalog.limit} bytes, naming ${catalog.skills} of ${plural(report.skills, "skill")}`,
    ],
    "Sandbox (no net, run, env or ffi)": rows(
      sandbox.read.map((path) => [sandbox.write.includes(path) ? "read, write" : "read", path]),
    ),
    "Git sources": syncTable(report.sync),
    "Programs": rows(
      Object.entries(report.interpreters).map(([name, path]) => [name, path ?? `not found: ${HOW_TO_GET[name]}`]),
    ),
    "Handshake": [
      handshake.ok
        ? `${style.green("ok")}, protocol ${handshake.protocol}, ${handshake.duration_ms} ms`
        : `${style.red("failed")}: ${plain(handshake.error)}`,
    ],
  };
  return Object.entries(sections).filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => [style.bold(title), ...lines.map((line) => `  ${line}`)].join("\n")).join("\n\n");
}

export default defineCommand({
  usage: "",
  options: SERVER_OPTIONS,
  examples: ["doctor", "doctor --skills-dir ~/skills --json"],
  async run({ flags, env, settings: resolve }) {
    const settings = resolve();
    const git = gitSources(settings, flags);
    const command = [...ownCommand(), "serve", ...serverArgs(flags, env)];
    const session = new Session(settings, {
      refresh: "once",
      readOnly: !chooseToolsets(flags, false).some(changesThings),
    }, git.hold());
    exitOnSignal();
    const limit = catalogBytes(flags);
    const checks = session.use((library) =>
      Promise.all([library.status(), library.catalogs([limit]), handshake(command, env)])
    );
    const [status, [catalog], greeting] = await withProgress("Checking", checks);
    const report: Report = {
      version: VERSION,
      data_folder: settings.data.home,
      ...status,
      catalog: { bytes: encode(catalog).length, limit, skills: catalog.split("<skill>").length - 1 },
      sandbox: session.sandbox.grants,
      sync: git.states,
      interpreters: Object.fromEntries(Object.keys(HOW_TO_GET).map((name) => [name, which(name, env) ?? null])),
      handshake: greeting,
    };
    if (flags.json) printJson(report);
    else print(describe(report));
    const lacksRoot = status.roots.some((root) => !root.exists && root.kind === "library");
    return greeting.ok && !lacksRoot && !report.sync.some(({ error }) => error) ? 0 : 1;
  },
});
