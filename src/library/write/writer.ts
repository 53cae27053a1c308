// What every change shares: the lock, the checks on its target, and the all-or-nothing write.
import { dirname, join, relative } from "node:path";
import { isSkillFileName } from "../../format/spec.ts";
import { tempBeside, writeNew } from "../../shared/atomic.ts";
import { eventualReal, lstatOf, realOf } from "../../shared/disk.ts";
import { attempt, Refusal } from "../../shared/errors.ts";
import { openLockFile, waitForLock } from "../../shared/lock.ts";

import { quote } from "../../shared/text.ts";
import type { SkillFolder } from "../guard.ts";
import type { Library } from "../library.ts";
import { openOnlySkill } from "../lookup.ts";
import { ownerOf, throughRoot } from "../placement.ts";
import { destroy, move } from "./move.ts";
import { type Keepsake, Trash } from "./trash.ts";

const LOCK_SECONDS = 20;

export interface Target {
  /** As the caller and the trash know it. */
  path: string;
  file: string;
  isSkillFile: boolean;
}

export interface FileWrite extends Target {
  bytes: Uint8Array;
  executable?: boolean;
}

export function protectedRefusal(folder: SkillFolder, action: string): Refusal {
  return new Refusal(
    `Cannot ${action}: skill ${quote(folder.name)} is protected (${folder.skill.root.why}). ` +
      "Store a note, add a file under a new path, or create your own skill of this name, which takes its place",
  );
}

/** Makes a folder, and returns how to remove what was made. */
export function makeFolder(folder: string, mode?: number): () => void {
  const made: string[] = [];
  for (let missing = folder; !lstatOf(missing) && dirname(missing) !== missing; missing = dirname(missing)) {
    made.push(missing);
  }
  const undo = (): void => made.filter(lstatOf).forEach((path) => attempt(() => Deno.removeSync(path)));
  try {
    Deno.mkdirSync(folder, { recursive: true, mode });
  } catch (error) {
    undo();
    if (!["AlreadyExists", "NotADirectory"].includes((error as Error).name)) throw error;
    throw new Refusal(`Cannot make the folder ${folder}: a file is in its way`);
  }
  return undo;
}

export class Writer {
  readonly trash: Trash;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(readonly library: Library) {
    this.trash = new Trash(library.data.trash);
  }

  /** One change at a time, among all servers that share the data folder. */
  exclusively<T>(change: () => T | Promise<T>): Promise<T> {
    const result = this.#queue.then(async () => {
      if (this.library.config.readOnly) throw new Refusal("Cannot change anything: skillshelf was started read-only");
      using lock = openLockFile(join(this.library.data.home, "write.lock"));
      await waitForLock(lock, "a change", LOCK_SECONDS);
      return await change();
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  /** Also locks the skill's folder where the system can, for servers that have another data folder. */
  changeSkill<T>(name: string, change: (folder: SkillFolder) => T | Promise<T>): Promise<T> {
    return this.exclusively(async () => {
      const folder = await openOnlySkill(this.library, name);
      using lock = attempt(() => Deno.openSync(folder.skill.dir));
      if (lock && attempt(() => lock.tryLockSync(true)) === false) await waitForLock(lock, "this skill", LOCK_SECONDS);
      if (realOf(folder.skill.dir) !== folder.skill.real) {
        throw new Refusal(`Skill ${quote(name)} has just moved: try again`);
      }
      return await change(folder);
    });
  }

  /** Where a write to a path in the skill lands, or a Refusal. */
  targetOf(folder: SkillFolder, given: string, keepLink = false): Target {
    const { path, segments, layers } = folder.split(given);
    const isOwn = layers[0] === folder.layers[0] && lstatOf(join(folder.skill.dir, ...segments)) !== undefined;
    const namesSkillFile = isSkillFileName(segments.join("/"));
    if (folder.overlay && (isOwn || namesSkillFile)) throw protectedRefusal(folder, `change ${quote(path)}`);
    if (namesSkillFile) return this.#skillFile(folder);
    if (Deno.build.os === "windows" && /[:<>"|?*]/.test(path)) {
      throw new Refusal(`Windows cannot name a file ${quote(path)}`);
    }

    const file = folder.target(segments, keepLink);
    const real = join(folder.writeLayer.real, relative(folder.writeLayer.dir, file));
    const owner = folder.overlay ? undefined : ownerOf(real, this.library.placedRoots);
    if (owner?.root.protected) {
      throw new Refusal(`Cannot change ${quote(path)}: it is in the protected root ${owner.root.path}`);
    }
    return { path, file, isSkillFile: real === realOf(folder.skill.file) };
  }

  /** A linked SKILL.md is changed where it really is, so that the link stays. */
  #skillFile(folder: SkillFolder): Target {
    const { file } = folder.skill;
    const target = { path: folder.fileName, file, isSkillFile: true };
    if (!lstatOf(file)?.isSymlink) return target;
    const real = eventualReal(file);
    if (folder.holds(folder.layers[0], real)) return { ...target, file: folder.target([folder.fileName]) };
    const owner = ownerOf(real, this.library.placedRoots);
    if (owner && !owner.root.protected) return { ...target, file: throughRoot(owner, real) };
    throw new Refusal(
      `Cannot change ${folder.fileName}: it links to ${real}, outside the writable roots. Edit that file yourself`,
    );
  }

  keepsake(folder: SkillFolder, path: string, reason: Keepsake["reason"], name: string = folder.name): Keepsake {
    return { kind: "file", reason, name, skill_path: folder.skill.path, directory: folder.writeLayer.real, path };
  }

  /** Tells the library at once, so that the very next call sees the change. */
  announce(folder: SkillFolder, target: Target, cameOrWent: boolean): void {
    this.library.wrote(target.file, cameOrWent);
    if (target.isSkillFile) this.library.touch(folder.skill.dir, false);
  }

  /**
   * Writes all the files or none, and returns where each previous version was kept. All that can fail for lack of room
   * or rights happens before the first file is replaced.
   */
  put(folder: SkillFolder, writes: FileWrite[], reason: Keepsake["reason"], name?: string): (string | undefined)[] {
    const undo: (() => void)[] = [];
    try {
      const staged = writes.map((write) => {
        const old = lstatOf(write.file);
        if (old && !old.isFile) {
          throw new Refusal(`Cannot write ${quote(write.path)}: a folder or special file is there`);
        }
        undo.push(makeFolder(dirname(write.file), folder.overlay ? 0o700 : undefined));
        const temp = tempBeside(write.file);
        undo.push(() => destroy(temp));
        const mode = old?.mode ?? undefined;
        writeNew(temp, [write.bytes], write.executable ? (mode ?? 0o644) | ((mode ?? 0o644) & 0o444) >> 2 : mode);
        const kept = old && this.trash.keep(write.file, "copy", this.keepsake(folder, write.path, reason, name));
        if (kept) undo.push(() => this.trash.discard(kept));
        return { file: write.file, temp, kept };
      });
      for (const { file, temp, kept } of staged) {
        Deno.renameSync(temp, file);
        undo.push(() => kept ? move(kept, file) : Deno.removeSync(file));
      }
      staged.forEach(({ kept }, index) => this.announce(folder, writes[index], !kept));
      return staged.map(({ kept }) => kept);
    } catch (error) {
      // If putting a file back fails, the later steps must not discard its previous version.
      attempt(() => undo.reverse().forEach((step) => step()));
      throw error;
    }
  }
}
