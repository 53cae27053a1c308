import { writeAll } from "../shared/atomic.ts";
import { statOf } from "../shared/disk.ts";
import { assertSize, Refusal } from "../shared/errors.ts";
import { LIMITS } from "../shared/limits.ts";
import { decodeText, encode, quote } from "../shared/text.ts";

/** A file that the user named, or standard input for `-`. */
export async function readInput(path: string, limit: number = LIMITS.writeBytes): Promise<Uint8Array> {
  if (path !== "-" && !statOf(path)) {
    throw new Refusal(`There is no file ${quote(path)} to read from: give its path, or - for stdin`);
  }
  const chunks: BlobPart[] = [];
  let size = 0;
  for await (const chunk of (path === "-" ? Deno.stdin : await Deno.open(path)).readable) {
    assertSize(path === "-" ? "The input" : path, size += chunk.length, limit);
    chunks.push(chunk);
  }
  return await new Blob(chunks).bytes();
}

export async function readInputText(path: string, limit?: number): Promise<string> {
  const text = decodeText(await readInput(path, limit));
  if (text === undefined) throw new Refusal(`${path === "-" ? "The input" : path} is not UTF-8 text: save it as UTF-8`);
  return text.replace(/^\uFEFF/, "");
}

/** Asks on the terminal without showing what is typed. A pasted value may have several lines. */
export async function promptSecret(question: string): Promise<string> {
  const [buffer, decoder] = [new Uint8Array(65536), new TextDecoder()];
  let typed = "";
  Deno.stdin.setRaw(true);
  // Bracketed paste tells a line end inside a paste from the Enter key.
  writeAll(Deno.stderr, encode(`\x1b[?2004h${question}`));
  try {
    while (!/[\r\n]$/.test(typed) || typed.lastIndexOf("\x1b[200~") > typed.lastIndexOf("\x1b[201~")) {
      const count = await Deno.stdin.read(buffer);
      typed += decoder.decode(buffer.subarray(0, count ?? 0), { stream: true });
      if (count === null || /[\x03\x04]/.test(typed)) throw new Refusal("Cancelled: nothing was changed");
      while (/[\x7f\b]/.test(typed)) typed = typed.replace(/[^\x7f\b]?[\x7f\b]/u, "");
    }
  } finally {
    Deno.stdin.setRaw(false);
    writeAll(Deno.stderr, encode("\x1b[?2004l\n"));
  }
  return typed.replace(/\x1b\[\d*[~A-D]/g, "").replace(/\r\n?/g, "\n").replace(/\n+$/, "");
}
