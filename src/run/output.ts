// Keeps the start and end of a stream in constant memory, and masks secrets in them.
import { KIB, LIMITS } from "../shared/limits.ts";
import { characterStart, encode } from "../shared/text.ts";

const MASK = "***";
/** Masking shorter values, such as `1` or `on`, would garble the output and hide nothing. */
const MIN_SECRET_LENGTH = 4;

/** As JavaScript and Python write a value in JSON, in a `repr` and in a URL. */
function escapedForms(value: string): string[] {
  const hex = (character: string, digits: number): string => character.charCodeAt(0).toString(16).padStart(digits, "0");
  const json = JSON.stringify(value).slice(1, -1);
  const repr = json.replaceAll('\\"', '"');
  const url = encodeURIComponent(value).replace(/[!'()*]/g, (character) => `%${hex(character, 2).toUpperCase()}`);
  const inUrls = [encodeURIComponent(value), url, url.replaceAll("%2F", "/"), url.replaceAll("%20", "+")];
  return [
    json,
    json.replace(/[^\x00-\x7f]/g, (unit) => `\\u${hex(unit, 4)}`),
    repr,
    repr.replaceAll("'", "\\'"),
    ...inUrls,
  ];
}

/** Each value as a program is likely to print it. */
export function secretForms(values: string[]): string[] {
  const forms = values.flatMap((value) => [
    value,
    ...escapedForms(value.toWellFormed()),
    ...value.split(/[\r\n]+/).map((line) => line.trim()).filter((line) => line.length >= 2 * MIN_SECRET_LENGTH),
  ]);
  return [...new Set(forms)].filter((form) => form.length >= MIN_SECRET_LENGTH && !/^(?:true|false)$/i.test(form));
}

/** A slice of the text. A secret is found in the whole text, so it is masked even where the slice cuts it. */
function maskedSlice(text: string, secrets: string[], from: number, to: number): string {
  const hidden = new Uint8Array(text.length);
  for (const secret of secrets) {
    for (let at = text.indexOf(secret), filled = 0; at >= 0; at = text.indexOf(secret, at + 1)) {
      hidden.fill(1, Math.max(at, filled), filled = at + secret.length);
    }
  }
  let masked = "";
  for (let start = from; start < to;) {
    const change = hidden.indexOf(1 - hidden[start], start);
    const end = change < 0 ? to : Math.min(change, to);
    masked += hidden[start] ? MASK : text.slice(start, end);
    start = end;
  }
  return masked;
}

export class Capture {
  readonly #head: Uint8Array;
  /** A ring. */
  readonly #tail: Uint8Array;
  #total = 0;

  constructor(readonly secrets: string[]) {
    const longest = secrets.reduce((most, secret) => Math.max(most, encode(secret).length), 0);
    this.#head = new Uint8Array(3 * LIMITS.streamEdgeChars + longest + 8);
    this.#tail = new Uint8Array(this.#head.length);
  }

  add(chunk: Uint8Array): void {
    const size = this.#head.length;
    while (chunk.length > 0) {
      const position = this.#total % size;
      const part = chunk.subarray(0, size - position);
      (this.#total < size ? this.#head : this.#tail).set(part, position);
      this.#total += part.length;
      chunk = chunk.subarray(part.length);
    }
  }

  /** Reads into one buffer, so that a flood of output makes no garbage. */
  async drain(reader: ReadableStreamBYOBReader): Promise<void> {
    let buffer = new ArrayBuffer(64 * KIB);
    for (;;) {
      const { value, done } = await reader.read(new Uint8Array(buffer));
      if (done) return;
      this.add(value);
      buffer = value.buffer;
    }
  }

  /** Bytes that are not UTF-8 become U+FFFD. */
  finish(): { text: string; truncated: boolean } {
    const [size, edge] = [this.#head.length, LIMITS.streamEdgeChars];
    const decode = (...parts: Uint8Array[]): string => {
      const decoder = new TextDecoder();
      return parts.map((part) => decoder.decode(part, { stream: true })).join("") + decoder.decode();
    };
    const isWhole = this.#total <= 2 * size;
    const head = decode(
      this.#head.subarray(0, this.#total),
      this.#tail.subarray(0, isWhole ? Math.max(0, this.#total - size) : 0),
    );
    if (isWhole && head.length <= 2 * edge) {
      return { text: maskedSlice(head, this.secrets, 0, head.length), truncated: false };
    }
    const tail = isWhole
      ? head
      : decode(this.#tail.subarray(this.#total % size), this.#tail.subarray(0, this.#total % size));
    const start = maskedSlice(head, this.secrets, 0, characterStart(head, edge));
    const end = maskedSlice(tail, this.secrets, characterStart(tail, tail.length - edge), tail.length);
    return { text: `${start}\n[… the middle of ${this.#total} bytes is left out …]\n${end}`, truncated: true };
  }
}
