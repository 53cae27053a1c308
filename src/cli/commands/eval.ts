import * as z from "zod/v4";
import type { Route } from "../../library/searching.ts";
import { attempt, Refusal } from "../../shared/errors.ts";
import { MIB } from "../../shared/limits.ts";
import { shorten } from "../../shared/text.ts";
import { queryArgument } from "../../tools/search-index.ts";
import { defineCommand, SOURCE_OPTIONS } from "../command.ts";
import { withContext } from "../context.ts";
import { readInputText } from "../input.ts";
import { plain, print, printError, printJson, style, withProgress } from "../terminal.ts";
import { number } from "../values.ts";

const Case = z.object({ query: queryArgument, relevant: z.array(z.string()).min(1) });
type Outcome = z.output<typeof Case> & Route;

function parseCases(file: string, text: string): z.output<typeof Case>[] {
  const cases = text.split(/\r\n?|\n/).flatMap((line, index) => {
    if (line.trim() === "") return [];
    const { data, error } = Case.safeParse(attempt(() => JSON.parse(line)));
    if (data) return [data];
    const { path, message } = error.issues[0];
    throw new Refusal(
      `${file}:${index + 1}: expected {"query": "…", "relevant": ["skill"]}, but ${
        path[0] ? `${path.join(".")}: ${message}` : "this is no JSON object"
      }`,
    );
  });
  if (cases.length === 0) throw new Refusal(`${file} has no queries`);
  return cases;
}

function describeMiss({ query, relevant, rank, above, isServed }: Outcome): string {
  const place = rank ? `is at ${rank}` : isServed ? "does not match" : "is not a served skill";
  const lines = [`${relevant.join(" or ")} ${place}`, ...above.length > 0 ? [`outranked by ${above.join(", ")}`] : []];
  return [style.bold(shorten(plain(query), 140)), ...lines.map((line) => `  ${plain(line)}`)].join("\n");
}

export default defineCommand({
  usage: "FILE",
  options: {
    "min-hit1": { type: "string", value: "SHARE", help: "Fail when Hit@1 is below this, such as 0.8" },
    ...SOURCE_OPTIONS,
  },
  examples: ["eval queries.jsonl --library ./skills --min-hit1 0.8"],
  async run(invocation) {
    const { flags, args: [file] } = invocation;
    const least = number("--min-hit1", flags["min-hit1"], 1) ?? 0;
    const cases = parseCases(file, await readInputText(file, 64 * MIB));
    const outcomes: Outcome[] = [];
    await withProgress(
      () => `Query ${outcomes.length} of ${cases.length}`,
      withContext(invocation, "read", async ({ session }) => {
        for (const { query, relevant } of cases) {
          outcomes.push({ query, relevant, ...await session.use((library) => library.route(query, relevant)) });
        }
      }),
    );
    const mean = (score: (rank: number) => number): number =>
      outcomes.reduce((sum, { rank }) => sum + score(rank ?? Infinity), 0) / outcomes.length;
    const [hit1, hit5, mrr] = [
      mean((rank) => Number(rank === 1)),
      mean((rank) => Number(rank <= 5)),
      mean((rank) => 1 / rank),
    ];
    const misses = outcomes.filter(({ rank }) => rank !== 1);
    const summary = `${cases.length} queries: Hit@1 ${hit1.toFixed(3)}, Hit@5 ${hit5.toFixed(3)}, MRR ${
      mrr.toFixed(3)
    }`;
    if (flags.json) {
      printJson({
        queries: cases.length,
        hit1,
        hit5,
        mrr,
        misses: misses.map(({ isServed, ...miss }) => ({ ...miss, served: isServed })),
      });
    } else print([...misses.map(describeMiss), summary].join("\n\n"));
    if (hit1 < least) {
      printError(
        `Hit@1 is below --min-hit1 ${least}: put the words of the missed queries in those skills' descriptions`,
      );
    }
    return hit1 < least ? 1 : 0;
  },
});
