import { writeAll } from "../shared/atomic.ts";
import { attempt } from "../shared/errors.ts";
import { encode, escapeControls, oneLine } from "../shared/text.ts";

const isTerminal = Deno.stdout.isTerminal();
const paint = (code: number) => (text: string): string =>
  isTerminal && !Deno.noColor ? `\x1b[${code}m${text}\x1b[0m` : text;

export const style = { bold: paint(1), dim: paint(2), red: paint(31), green: paint(32), yellow: paint(33) };

export function printBytes(bytes: Uint8Array): void {
  try {
    writeAll(Deno.stdout, bytes);
  } catch (error) {
    // The reader, such as `head`, has seen enough.
    if (error instanceof Deno.errors.BrokenPipe) Deno.exit(0);
    throw error;
  }
}

/** For text that is already safe to show. */
export function print(text: string): void {
  printBytes(encode(`${text}\n`));
}

/** For a file's or script's text: exact in a pipe, harmless on a terminal. */
export function printContent(text: string, stream: typeof Deno.stdout = Deno.stdout): void {
  const bytes = encode(stream.isTerminal() ? escapeControls(text) : text);
  if (stream === Deno.stdout) printBytes(bytes);
  else attempt(() => writeAll(stream, bytes));
}

export function printError(text: string): void {
  attempt(() => writeAll(Deno.stderr, encode(`${text}\n`)));
}

export function printJson(value: unknown): void {
  print(escapeControls(JSON.stringify(value, null, 2)));
}

/** Users' text as one harmless line. */
export function plain(text: string): string {
  return escapeControls(oneLine(text));
}

const WIDE = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u303f\uff01-\uff60]/gu;

/** In terminal cells. */
export function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : [...text.replace(/\p{M}/gu, "").replace(WIDE, "  ")].length;
}

export function terminalWidth(): number {
  return (isTerminal && attempt(Deno.consoleSize)?.columns) || Infinity;
}

export function clip(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  let used = 1;
  return `${[...text].filter((character) => (used += widthOf(character)) <= width).join("")}…`;
}

const MAX_COLUMN = 44;

/** Aligned lines. The last column is cut to fit a terminal. */
export function table(given: string[][], width: number = terminalWidth()): string[] {
  const rows = given.map((row) => row.map(plain));
  const widths = (rows[0] ?? []).map((_, column) =>
    Math.min(MAX_COLUMN, rows.reduce((most, row) => Math.max(most, widthOf(row[column])), 0))
  );
  return rows.map((row) => {
    const [first = "", ...middle] = row.slice(0, -1).map((cell, column) =>
      cell + " ".repeat(Math.max(0, widths[column] - widthOf(cell)) + 2)
    );
    const room = Math.max(20, width - widthOf(first + middle.join("")));
    return (style.bold(first) + middle.join("") + clip(row.at(-1)!, room)).trimEnd();
  });
}

/** Says on a terminal what is going on, once it takes long enough to wonder. */
export async function withProgress<T>(label: string | (() => string), work: Promise<T>): Promise<T> {
  if (!Deno.stderr.isTerminal()) return await work;
  const show = (text: string): void => void attempt(() => writeAll(Deno.stderr, encode(`\r\x1b[K${text}`)));
  let ticks = 0;
  const timer = setInterval(
    () => show(`${typeof label === "string" ? label : label()}… ${(++ticks / 2).toFixed(0)} s`),
    500,
  );
  try {
    return await work;
  } finally {
    clearInterval(timer);
    if (ticks > 0) show("");
  }
}
