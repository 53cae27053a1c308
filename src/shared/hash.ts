import { sha256 } from "@noble/hashes/sha2.js";
import { encode } from "./text.ts";

// Web Crypto cannot stream and is asynchronous; node:crypto takes 30 ms to load.
export function digest(chunks: Iterable<Uint8Array>): string {
  const hash = sha256.create();
  for (const chunk of chunks) hash.update(chunk);
  return hash.digest().toHex();
}

/** A short stable name for a folder or cache that belongs to `text`. */
export function keyOf(text: string): string {
  return digest([encode(text)]).slice(0, 16);
}
