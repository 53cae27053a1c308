import { dirname } from "node:path";
import { Refusal } from "./errors.ts";
import { sleep } from "./time.ts";

export function openLockFile(path: string): Deno.FsFile {
  Deno.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  return Deno.openSync(path, { create: true, write: true, read: true });
}

/** Waits for the only lock on an open file. Closing the file, or the end of the process, releases it. */
export async function waitForLock(file: Deno.FsFile, what: string, seconds: number): Promise<void> {
  const started = Date.now();
  while (!file.tryLockSync(true)) {
    const waited = Date.now() - started;
    if (waited > seconds * 1000) {
      throw new Refusal(`Another skillshelf process has been busy with ${what} for ${seconds} s: try again later`);
    }
    await sleep(1 + Math.random() * (waited > 5000 ? 50 : 3));
  }
}
