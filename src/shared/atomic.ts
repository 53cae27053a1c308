import { basename, dirname } from "node:path";
import { attempt } from "./errors.ts";
import { child, isSecretName, TEMP_MARK } from "./paths.ts";
import { encode } from "./text.ts";

/** A name beside `target` that is never listed or served. */
export function tempBeside(target: string): string {
  const prefix = isSecretName(basename(target)) ? ".env" : "";
  return child(dirname(target), `${prefix}${TEMP_MARK}${crypto.randomUUID().slice(0, 13)}`);
}

export function writeAll(file: Pick<Deno.FsFile, "writeSync">, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length;) written += file.writeSync(bytes.subarray(written));
}

export function setMode(path: string, mode: number): void {
  if (Deno.build.os !== "windows") Deno.chmodSync(path, mode & 0o7777);
}

/** Creates a file and flushes it to disk. Without a mode, the umask decides. */
export function writeNew(path: string, chunks: Iterable<Uint8Array>, mode?: number): void {
  using file = Deno.openSync(path, { createNew: true, write: true, mode: mode === undefined ? 0o666 : 0o600 });
  for (const chunk of chunks) writeAll(file, chunk);
  if (mode !== undefined) setMode(path, mode);
  file.syncSync();
}

export function removeTree(path: string): void {
  attempt(() => Deno.removeSync(path, { recursive: true }));
}

/** Replaces a file so that a reader, or a crash, sees it wholly old or wholly new. */
export function writeAtomic(path: string, text: string, mode?: number): void {
  const temp = tempBeside(path);
  try {
    writeNew(temp, [encode(text)], mode);
    Deno.renameSync(temp, path);
  } catch (error) {
    removeTree(temp);
    throw error;
  }
}
