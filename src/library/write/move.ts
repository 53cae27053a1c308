import { setMode, tempBeside, writeNew } from "../../shared/atomic.ts";
import { chunksOf, entriesOf } from "../../shared/disk.ts";
import { attempt, errorCode, Refusal } from "../../shared/errors.ts";
import { child } from "../../shared/paths.ts";

/** Copies a file or folder with its modes and times. */
export function copyTree(from: string, to: string): void {
  const info = Deno.lstatSync(from);
  if (info.isFile) writeNew(to, chunksOf(from), info.mode ?? undefined);
  else if (info.isDirectory) {
    Deno.mkdirSync(to);
    for (const { name } of Deno.readDirSync(from)) copyTree(child(from, name), child(to, name));
    setMode(to, info.mode ?? 0o755);
  } else {
    // The sandbox does not let the worker make links.
    throw new Refusal(
      `Cannot move ${from} to another file system, because it is a link or a special file: ` +
        "set TRASH_DIR to a folder on the same file system as the skills",
    );
  }
  if (info.atime && info.mtime) attempt(() => Deno.utimeSync(to, info.atime!, info.mtime!));
}

/** Removes a tree even if it has read-only folders. */
export function destroy(path: string): void {
  const unlock = (folder: string): void => {
    setMode(folder, 0o700);
    for (const { name, isDirectory } of entriesOf(folder)) if (isDirectory) unlock(child(folder, name));
  };
  if (attempt(() => Deno.lstatSync(path))?.isDirectory) attempt(() => unlock(path));
  attempt(() => Deno.removeSync(path, { recursive: true }));
}

/** Moves a file or folder whole or not at all, also to another file system. */
export function move(from: string, to: string): void {
  try {
    return Deno.renameSync(from, to);
  } catch (error) {
    const isOtherDrive = Deno.build.os === "windows" && /os error 17\b/.test(String(error));
    if (errorCode(error) !== "EXDEV" && !isOtherDrive) throw error;
  }
  const [copy, hidden] = [tempBeside(to), tempBeside(from)];
  // Proves that the source can be removed, before anything changes.
  Deno.writeFileSync(hidden, new Uint8Array());
  Deno.removeSync(hidden);
  try {
    copyTree(from, copy);
    Deno.renameSync(copy, to);
  } finally {
    destroy(copy);
  }
  Deno.renameSync(from, hidden);
  destroy(hidden);
}
