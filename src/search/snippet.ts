import { characterStart, oneLine } from "../shared/text.ts";
import { isUnspaced, normalize, stemOf } from "./words.ts";

const WIDTH = 180;
const LEAD = 40;
const MAX_WORDS = 12;
const MAX_HITS = 40;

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
    let best = { value: -1, text: "", at: 0 };
    for (const given of texts) {
      const text = /[\u00c0-\u1fff\u3040-\u30ff\uac00-\ud7af]/.test(given) ? normalize(given, "NFD") : given;
      const recent: { at: number; word: number }[] = [];
      if (best.value < 0) best = { value: 0, text, at: 0 };
      for (const match of text.matchAll(pattern).take(MAX_HITS)) {
        const word = match.findLastIndex((group) => group !== undefined);
        const repeated = recent.findIndex((hit) => hit.word === word);
        if (repeated >= 0) recent.splice(repeated, 1);
        recent.push({ at: match.index, word });
        while (recent[0].at < match.index - WIDTH + 2 * LEAD) recent.shift();
        const value = recent.reduce((sum, hit) => sum + 1 + 1 / (hit.word + 1), 0);
        if (value > best.value) best = { value, text, at: recent[0].at };
        if (recent.length >= Math.min(3, wanted.length)) break;
      }
      // Two of the words, or the most telling one, explain a match well enough to spare reading the body.
      if (best.value >= 1.5) break;
    }
    return excerpt(best.text, best.at).normalize("NFC");
  };
}
