import { join } from "node:path";
import { V8_FLAGS } from "../src/config/program.ts";
import { lstatOf } from "../src/shared/disk.ts";
import { type BenchLibrary, stageLibrary } from "./libraries.ts";

const TOP = join(import.meta.dirname!, "..");

export const SKILLSHELF = [
  Deno.execPath(),
  "run",
  "-A",
  "--no-config",
  "--unstable-worker-options",
  V8_FLAGS,
  join(TOP, "dist", "main.js"),
];
export const BASELINE = [
  Deno.execPath(),
  "run",
  "-A",
  "--config",
  join(TOP, "deno.json"),
  join(TOP, "bench", "baseline.ts"),
];

export interface Other {
  name: string;
  /** `{root}` stands for the library. */
  command: string[];
}

/** What the parts of a run share. */
export class Setting {
  readonly scratch = Deno.makeTempDirSync({ prefix: "skillshelf-bench-" });
  readonly #libraries = new Map<number, BenchLibrary>();
  readonly #denoDir: string;

  constructor(
    readonly sizes: number[],
    readonly source: string | undefined,
    readonly peers: Other[],
    readonly validators: Other[],
  ) {
    const info = new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync();
    this.#denoDir = JSON.parse(new TextDecoder().decode(info.stdout)).denoDir;
  }

  library(size: number): BenchLibrary {
    return this.#libraries.getOrInsertComputed(
      size,
      () => stageLibrary(join(this.scratch, `library-${size}`), size, this.source),
    );
  }

  /** Each `home` is a data folder with its own caches. */
  env(root: string, home = "warm"): Record<string, string> {
    const HOME = `${root}-home-${home}`;
    // The only place that skill-mcp 0.1.1 looks.
    if (!lstatOf(HOME)) {
      Deno.mkdirSync(join(HOME, ".skill-mcp"), { recursive: true });
      Deno.symlinkSync(root, join(HOME, ".skill-mcp", "skills"));
    }
    return { PATH: Deno.env.get("PATH")!, DENO_DIR: this.#denoDir, HOME, MCP_SKILLS_DIR: root, SKILL_MCP_DIR: root };
  }
}

export function withRoot({ command }: Other, root: string): string[] {
  return command.map((part) => part.replace("{root}", root));
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** The median of up to `most` rounds, fewer once two seconds are used. */
export async function medianTime(most: number, work: (round: number) => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  const started = performance.now();
  while (times.length < most && (times.length < 3 || performance.now() - started < 2000)) {
    times.push(await timed(() => work(times.length)));
  }
  return median(times);
}

export async function runCommand(
  [program, ...args]: string[],
  env: Record<string, string>,
  allowedStatus = 0,
): Promise<void> {
  const { code, stderr } = await new Deno.Command(program, { args, env, clearEnv: true }).output();
  if (code > allowedStatus) throw new Error(`${args.join(" ")}: ${new TextDecoder().decode(stderr)}`);
}

export function printTable(title: string, header: string[], rows: (string | number)[][]): void {
  const cell = (value: string | number): string =>
    typeof value === "string" ? value : value.toFixed(value < 10 ? 2 : 0);
  const lines = [header, header.map(() => "---"), ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`);
  console.log(`\n### ${title}\n\n${lines.join("\n")}`);
}
