import * as fc from "fast-check";

/** FUZZ_RUNS and FUZZ_SEED turn the quick seeded checks into a long search. */
export function settings(numRuns) {
  return {
    seed: Number(Deno.env.get("FUZZ_SEED") ?? 20270101),
    numRuns: numRuns * Number(Deno.env.get("FUZZ_RUNS") ?? 1),
  };
}

export function textOf(pieces, maxLength = 12) {
  return fc.array(fc.constantFrom(...pieces), { maxLength }).map((parts) => parts.join(""));
}

const SYNTAX = [..."\"'`\\#:-|>&*!%@[]{},?$= \t\n\r", ": ", " #", "---", "\n---\n", "...", "${X}", "\\n", "\r\n"];
const WORDS = [
  "a",
  "word",
  "null",
  "true",
  "no",
  "1.0",
  "007",
  "2027-01-01",
  "é",
  "e\u0301",
  "漢",
  "🌱",
  "\u2028",
  "\u0085",
  "\uFEFF",
  "\x1b",
];

/** Text that is full of what YAML, dotenv and shells take as syntax. */
export const awkwardText = fc.oneof(
  { weight: 4, arbitrary: textOf([...SYNTAX, ...WORDS]) },
  fc.string({ unit: "grapheme" }),
);
