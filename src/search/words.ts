// Makes text fit for the engine's tokenizer, which splits at punctuation and spaces. Documents and queries both pass here.
import { stemmer } from "stemmer";

const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}]+/gu;

export function isUnspaced(word: string): boolean {
  return word.search(UNSPACED) === 0;
}

/** Scripts without spaces are indexed as overlapping pairs. The last character stands alone, so each starts a token. */
function pairs(run: string): string {
  const characters = run.match(/[\p{L}\p{N}]/gu) ?? [];
  return ` ${characters.map((character, index) => character + (characters[index + 1] ?? "")).join(" ")} `;
}

/** Normalising takes quadratic time in the number of marks on one letter. No script needs many. */
export function normalize(text: string, form: "NFKC" | "NFC"): string {
  return text.replace(/(\p{M}{16})\p{M}+/gu, "$1").normalize(form);
}

/** The vowel signs of Hebrew and Arabic, which most writing leaves out. */
const OPTIONAL_MARKS = /[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0652\u0670]/g;

export function spellOut(text: string): string {
  return text
    .replace(
      /[^\x00-\x7f]+/g,
      (run) => normalize(run, "NFKC").replace(OPTIONAL_MARKS, "").replaceAll("ß", "ss").replace(UNSPACED, pairs),
    )
    .replace(/\+\+(?<=\b[a-z]\+\+)/gi, "plusplus ")
    .replace(/#(?<=\b[a-z]#)(?![a-z])/gi, "sharp ")
    .replace(/\.(?<![^\s("'`]\.)([a-z]{2,})/gi, "dot$1 $1");
}

export function wordsOf(text: string): string[] {
  const folded = spellOut(text).toLowerCase().replace(
    /[\u00c0-\u024f\u0300-\u036f\u1e00-\u1eff]+/g,
    (run) => run.normalize("NFD").replace(/[\u0300-\u036f]/g, ""),
  );
  return folded.match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? [];
}

const stems = new Map<string, string>();

export function stemOf(word: string): string {
  if (word.length > 40) return word;
  if (stems.size > 50_000) stems.clear();
  return stems.getOrInsertComputed(word, stemmer);
}

/** English function words. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  (`a about after all also am an and any are as at be because been before being between both but by can could d did do ` +
    `does doing don each for from had has have having he her here his how i if in into is it its just ll m may me might ` +
    `more most must my no nor not of on once only or other our out over own please re s same shall she should so some ` +
    `such t than that the their them then there these they this those through to too under until up us ve very was we ` +
    `were what when where which while who whom why will with would you your`).split(" "),
);
