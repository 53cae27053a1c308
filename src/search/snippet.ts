import { characterStart, oneLine } from "../shared/text.ts";
import { isUnspaced, normalize, stemOf } from "./words.ts";

const WIDTH = 180;
const LEAD = 40;
const MAX_WORDS = 12;
/** For each word. */
const MAX_HITS = 8;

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

/** The start that the word's forms share, as it is typed. */
function needleOf(word: string): string {
  const typed = word.replace(/^(.)plusplus$/, "$1++").replace(/^(.)sharp$/, "$1#");
  const stem = stemOf(typed);
  return typed.startsWith(stem) ? stem : stem.slice(0, -1);
}

/** Lower case and without accents, with every character where it was. */
function fold(text: string): string {
  return text.replace(/[\u00c0-\u024f]/g, (letter) => letter.normalize("NFD")[0]).toLowerCase();
}

interface Hit {
  at: number;
  /** Its rank among the words: 0 is the most telling. */
  word: number;
}

function hitsIn(text: string, needles: string[]): Hit[] {
  const hits: Hit[] = [];
  needles.forEach((needle, word) => {
    for (
      let at = text.indexOf(needle), tries = 0;
      at >= 0 && tries < MAX_HITS;
      at = text.indexOf(needle, at + 1), tries++
    ) {
      if (!/[a-z\d]/.test(text[at - 1] ?? "") || isUnspaced(needle)) hits.push({ at, word });
    }
  });
  return hits.sort((a, b) => a.at - b.at);
}

/** Gives the passage where the most telling of the words stand together. */
export function snippetMaker(words: string[]): (texts: Iterable<string>) => string {
  const needles = words.slice(0, MAX_WORDS).map(needleOf);
  return (texts) => {
    let best = { value: -1, text: "", at: 0 };
    for (const given of texts) {
      const text = /[\u0300-\u036f\u3099]/.test(given) ? normalize(given, "NFC") : given;
      if (best.value < 0) best = { value: 0, text, at: 0 };
      let recent: Hit[] = [];
      for (const hit of hitsIn(fold(text), needles)) {
        recent = [...recent.filter(({ at, word }) => word !== hit.word && at >= hit.at - WIDTH + 2 * LEAD), hit];
        const value = recent.reduce((sum, { word }) => sum + 1 + 1 / (word + 2), 0);
        if (value > best.value) best = { value, text, at: recent[0].at };
      }
      // Two of the words, or the most telling one, explain a match well enough to spare reading the body.
      if (best.value >= 1.5) break;
    }
    return excerpt(best.text, best.at);
  };
}
