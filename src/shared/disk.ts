import { basename, dirname } from "node:path";
import { attempt } from "./errors.ts";
import { KIB } from "./limits.ts";
import { child, isWithin } from "./paths.ts";

let granted: string[] | undefined;

/** In the worker. On a terminal, Deno answers a look outside the grants with a prompt, so the look is not taken. */
export function lookOnlyWithin(folders: string[]): void {
  granted = folders;
}

function look<T>(path: string, work: (path: string) => T): T | undefined {
  const holds = (folder: string): boolean => path.startsWith(folder) && isWithin(folder, path);
  return !granted || granted.some(holds) ? attempt(() => work(path)) : undefined;
}

export function statOf(path: string): Deno.FileInfo | undefined {
  return look(path, Deno.statSync);
}

export function lstatOf(path: string): Deno.FileInfo | undefined {
  return look(path, Deno.lstatSync);
}

export function realOf(path: string): string | undefined {
  return look(path, Deno.realPathSync);
}

export function entriesOf(folder: string): Deno.DirEntry[] {
  return look(folder, () => [...Deno.readDirSync(folder)]) ?? [];
}

/** The real path that `path` has, or would have once it is created. */
export function eventualReal(path: string): string {
  const parent = dirname(path);
  return realOf(path) ?? (parent === path ? path : child(eventualReal(parent), basename(path)));
}

/** Changes whenever the file does. */
export function stampOf(info: Deno.FileInfo): string {
  // Deno gives ctime in whole seconds. It only catches a change that put the old mtime back.
  const changed = info.mtime?.getTime() ?? 0;
  const stamp = `${info.size}:${changed}:${info.ctime?.getTime()}:${info.ino}`;
  // A second write within one tick of the file system's clock would look the same, so a fresh stamp never matches.
  return Math.abs(Date.now() - changed) < 20 ? `${stamp}:${Math.random()}` : stamp;
}

/** Fills `buffer` from the file's position, and returns the part that was filled. */
export function readInto(file: Deno.FsFile, buffer: Uint8Array): Uint8Array {
  let filled = 0;
  while (filled < buffer.length) {
    const count = file.readSync(buffer.subarray(filled));
    if (!count) break;
    filled += count;
  }
  return buffer.subarray(0, filled);
}

/** Reads a file of any size. Each chunk is overwritten by the next. */
export function* chunksOf(path: string): Generator<Uint8Array> {
  using file = Deno.openSync(path);
  const buffer = new Uint8Array(64 * KIB);
  for (let count = file.readSync(buffer); count; count = file.readSync(buffer)) yield buffer.subarray(0, count);
}
