import type { Breach } from "../format/spec.ts";
import type { RuleName } from "./rules.ts";

const SUSPECTS =
  /(?:[\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\u3164\ufe00-\ufe0f\ufeff\uffa0]|\udb40[\udc00-\uddef])+/g;
const REORDERS = /[\u202a-\u202e\u2066-\u2069]/;
const TAGS = /[\u{e0000}-\u{e007f}]/u;
const FLAG_OF_A_REGION = /^[\u{e0061}-\u{e007a}\u{e0030}-\u{e0039}]{4,6}\u{e007f}$/u;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;
/** Emoji, and letters of scripts that join or that mark word ends with a zero-width space. */
const NEEDS_JOINERS =
  /\p{Extended_Pictographic}|\p{Emoji_Modifier}|(?![\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hangul}])[\p{L}\p{Mc}\p{Mn}]/u;

function judge(text: string, run: string, at: number): RuleName | undefined {
  const before = [...text.slice(Math.max(0, at - 2), at)].at(-1) ?? "";
  if (TAGS.test(run)) return before === "🏴" && FLAG_OF_A_REGION.test(run) ? undefined : "hidden-text";
  if (REORDERS.test(run) || [...run].length > 3) return "hidden-text";
  if (run === "\ufeff" && at === 0) return undefined;
  if (/^\p{Variation_Selector}$/u.test(run)) return /[A-Za-z]/.test(before) ? "invisible-character" : undefined;
  if (/^\ufe0f?[\u200c\u200d]$/.test(run) && NEEDS_JOINERS.test(before)) return undefined;
  if (run === "\u200b" && /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]/.test(before)) return undefined;
  if (/^[\u200e\u200f\u061c]$/.test(run) && RIGHT_TO_LEFT.test(text.slice(Math.max(0, at - 80), at + 80))) {
    return undefined;
  }
  return "invisible-character";
}

export function* checkUnicode(text: string): Generator<Breach<RuleName>> {
  for (const { 0: run, index: at } of text.matchAll(SUSPECTS)) {
    const rule = judge(text, run, at);
    if (!rule) continue;
    const code = `U+${run.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}`;
    const effect = rule === "hidden-text" ? "can make a model read other text than a reviewer sees" : "cannot be seen";
    yield { rule, message: `The character ${code} ${effect}`, at };
  }
}
