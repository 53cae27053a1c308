import { attempt } from "./errors.ts";

// The byte order mark is kept, so that decoding and encoding gives the same bytes.
const strictDecoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const encoder = new TextEncoder();

export function encode(text: string): Uint8Array<ArrayBuffer> {
  return encoder.encode(text);
}

/** The bytes as text, or undefined when they are not UTF-8 text. */
export function decodeText(bytes: Uint8Array): string | undefined {
  const text = attempt(() => strictDecoder.decode(bytes));
  return text?.includes("\0") ? undefined : text;
}

export function countCodePoints(text: string): number {
  return text.length - (text.match(/[\u{10000}-\u{10FFFF}]/gu)?.length ?? 0);
}

/** Moves an index that lies inside a surrogate pair back to the start of that character. */
export function characterStart(text: string, index: number): number {
  return index > 0 && (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}

export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, characterStart(text, length - 1)).trimEnd()}…`;
}

export function oneLine(text: string): string {
  return text.replace(/\s{2,}|[^\S ]/g, " ").trim();
}

/** Quotes a user's value for a message. */
export function quote(value: string): string {
  return JSON.stringify(shorten(value, 200));
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The longest start of the text that takes about `budget` characters once escaped as JSON. */
export function fitJson(text: string, budget: number): string {
  // Even if each character took its longest escape.
  if (text.length * 6 + 2 <= budget) return text;
  let fitted = text.slice(0, characterStart(text, budget));
  for (let size = JSON.stringify(fitted).length; size > budget; size = JSON.stringify(fitted).length) {
    fitted = fitted.slice(0, characterStart(fitted, Math.floor(fitted.length * budget / size)));
  }
  return fitted;
}

export function lineEnding(text: string): string {
  return /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";
}

export function withLineEnding(text: string, ending: string): string {
  return ending === "\n" ? text : text.replace(/\r?\n/g, ending);
}

/** Orders by code unit, which is the same on every machine. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Shows control and direction characters as escapes, so that text cannot steer a terminal or forge a log line. */
export function escapeControls(text: string): string {
  return text.replace(
    /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** A copy of plain data that shares nothing with the text it was cut from. A substring keeps its whole source in memory. */
export function detached<T>(data: T): T {
  return JSON.parse(JSON.stringify(data));
}
