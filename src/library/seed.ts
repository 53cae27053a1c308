import { join } from "node:path";
import type { Root } from "../config/types.ts";
import { writeAtomic } from "../shared/atomic.ts";
import { attempt } from "../shared/errors.ts";

function copyChanged(from: string, to: string): void {
  Deno.mkdirSync(to, { recursive: true, mode: 0o700 });
  for (const { name, isDirectory } of Deno.readDirSync(from)) {
    if (isDirectory) copyChanged(join(from, name), join(to, name));
    else {
      const text = Deno.readTextFileSync(join(from, name));
      if (attempt(() => Deno.readTextFileSync(join(to, name))) !== text) writeAtomic(join(to, name), text);
    }
  }
}

/** Puts embedded skills on disk, where scripts can run. Without a writable data folder they are served in place. */
export function plantRoot(root: Root): Root {
  const { seed, path } = root;
  if (!seed) return root;
  return attempt(() => (copyChanged(seed, path), root)) ?? { ...root, path: seed };
}
