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

function isReading(value: Partial<Reading> | undefined): boolean {
  const { name, description } = value?.header ?? {};
  return typeof value?.problem === "string" || (typeof name === "string" && typeof description === "string");
}

/** A damaged cache is an empty one. */
export function loadReadings(file: string): Map<string, Reading> {
  const rows = attempt(() => [...new Map<string, Reading>(JSON.parse(Deno.readTextFileSync(file)))]) ?? [];
  return new Map(rows.filter(([, reading]) => isReading(reading)));
}

export function saveReadings(file: string, readings: [string, Reading][]): void {
  attempt(() => {
    const folder = dirname(file);
    Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeAtomic(file, JSON.stringify(readings), 0o600);
    for (const path of entriesOf(folder).map(({ name }) => join(folder, name))) {
      const info = statOf(path);
      const used = Math.max(info?.atime?.getTime() ?? 0, info?.mtime?.getTime() ?? 0);
      if (Date.now() - used > KEEP_DAYS * 86_400_000) Deno.removeSync(path);
    }
  });
}
