import { characterStart, oneLine } from "../shared/text.ts";
import { isUnspaced, stemOf } from "./words.ts";

const WIDTH = 180;
const LEAD = 40;
const MAX_WORDS = 12;
const MAX_HITS = 300;

/** The text around a position, on one line. */
export function excerpt(text: string, position: number): string {
  const from = characterStart(text, Math.max(0, position - LEAD));
  const before = text.slice(from, position);
  const lineStart = before.lastIndexOf("\n") + 1;
  const startsLine = lineStart > 0 || from === 0;
  const start = from + (startsLine ? lineStart : before.indexOf(" ") + 1);
  const end = characterStart(text, start + WIDTH);
  return `${startsLine ? "" : "…"}${oneLine(text.slice(start, end))}${end < text.length ? "…" : ""}`;
}

/** Matches the word's forms in decomposed text, with or without accents. */
function patternOf(word: string): string {
  if (isUnspaced(word)) return RegExp.escape(word.normalize("NFD"));
  const symbols = word.replace(/^(.)plusplus$/, "$1++").replace(/^(.)sharp$/, "$1#");
  const stem = stemOf(symbols);
  const shared = [...symbols.normalize("NFD")].filter((_, index) =>
    index < stem.length - Number(!symbols.startsWith(stem))
  );
  return (/^\w/.test(word) ? "(?<![a-z0-9])" : "") + shared.map(RegExp.escape).join("[\\u0300-\\u036f]*");
}

/** Gives the passage, of the first text that has it, where the most telling of the words stand together. */
export function snippetMaker(words: string[]): (texts: Iterable<string>) => string {
  const wanted = words.slice(0, MAX_WORDS);
  const pattern = new RegExp(wanted.map((word) => `(${patternOf(word)})`).join("|") || "^", "gi");
  return (texts) => {
    let best = { value: -1, snippet: "" };
    for (const given of texts) {
      const text = given.normalize("NFD");
      const hits = text.matchAll(pattern).take(MAX_HITS)
        .map((match) => ({ at: match.index, word: match.findLastIndex((group) => group !== undefined) })).toArray();
      for (const [index, { at }] of (hits.length > 0 ? hits : [{ at: 0 }]).entries()) {
        const near = new Set<number>();
        for (let next = index; hits[next]?.at < at + WIDTH - LEAD; next++) near.add(hits[next].word);
        const value = near.values().reduce((sum, word) => sum + 1 + 1 / (word + 1), 0);
        if (value > best.value) best = { value, snippet: excerpt(text, at).normalize("NFC") };
        if (near.size >= Math.min(3, wanted.length)) return best.snippet;
      }
    }
    return best.snippet;
  };
}
