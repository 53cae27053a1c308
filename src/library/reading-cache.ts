import { dirname, join } from "node:path";
import { writeAtomic } from "../shared/atomic.ts";
import { entriesOf, statOf } from "../shared/disk.ts";
import { attempt } from "../shared/errors.ts";
import { keyOf } from "../shared/hash.ts";
import { VERSION } from "../shared/version.ts";
import type { Reading } from "./skill.ts";

/** Below this many skills, reading them is quicker than keeping caches. */
export const SMALL_LIBRARY = 150;
const KEEP_DAYS = 30;

export function cacheFile(dataHome: string, source: string, extension: string): string {
  return join(dataHome, "cache", `${keyOf(`${VERSION} ${source}`)}.${extension}`);
}

/** Fletcher's checksum. SHA-256 would add a tenth to a warm start, and this only has to notice damage. */
function checksum(text: string): string {
  let [low, high] = [0, 0];
  for (let index = 0; index < text.length; index++) high = (high + (low = (low + text.charCodeAt(index)) | 0)) | 0;
  return `${low} ${high}\n`;
}

/** A damaged cache is an empty one. */
export function loadReadings(file: string): Map<string, Reading> {
  const text = attempt(() => Deno.readTextFileSync(file)) ?? "";
  const json = text.slice(text.indexOf("\n") + 1);
  return new Map(text.startsWith(checksum(json)) ? JSON.parse(json) : []);
}

export function saveReadings(file: string, readings: [string, Reading][]): void {
  attempt(() => {
    const folder = dirname(file);
    Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
    const json = JSON.stringify(readings);
    writeAtomic(file, checksum(json) + json, 0o600);
    for (const path of entriesOf(folder).map(({ name }) => join(folder, name))) {
      const info = statOf(path);
      const used = Math.max(info?.atime?.getTime() ?? 0, info?.mtime?.getTime() ?? 0);
      if (Date.now() - used > KEEP_DAYS * 86_400_000) Deno.removeSync(path);
    }
  });
}
