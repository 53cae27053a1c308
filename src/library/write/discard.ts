import { lstatOf } from "../../shared/disk.ts";
import { Refusal } from "../../shared/errors.ts";
import { isWithin } from "../../shared/paths.ts";
import { quote } from "../../shared/text.ts";
import { findFile } from "../files.ts";
import { isNestedSkillFile } from "./edit.ts";
import { protectedRefusal, type Writer } from "./writer.ts";

export interface Trashed {
  trashed: boolean;
  name: string;
  path?: string;
  trash_path: string | null;
  message: string;
}

/** Refuses to move a folder that a root, or skillshelf's own data, lives in. */
export function assertMovable(writer: Writer, dir: string, real: string): void {
  const { placedRoots, data } = writer.library;
  const isLink = lstatOf(dir)?.isSymlink;
  const held = placedRoots.find((placed) =>
    isWithin(dir, placed.root.path) || (!isLink && isWithin(real, placed.real))
  );
  const inside = held?.root.path ?? Object.values(data).find((folder) => isWithin(dir, folder));
  if (inside) {
    throw new Refusal(`Cannot move ${dir}: it is, or holds, ${inside}, which is in use. Move the folder yourself`);
  }
}

export function trashSkill(writer: Writer, given: string, force: boolean): Promise<Trashed> {
  return writer.changeSkill(given, (folder) => {
    const { name, skill } = folder;
    if (folder.overlay) throw protectedRefusal(folder, "trash it");
    assertMovable(writer, skill.dir, skill.real);
    const what = lstatOf(skill.dir)?.isSymlink
      ? `the link ${skill.dir} (its target stays)`
      : `${skill.dir} with all it holds`;
    if (!force) {
      return { trashed: false, name, trash_path: null, message: `Dry run: this would move ${what} to the trash` };
    }
    const keepsake = { kind: "skill", reason: "trashed", name, skill_path: skill.path, directory: skill.dir } as const;
    const trash_path = writer.trash.keep(skill.dir, "move", keepsake);
    writer.library.wrote(skill.dir, true);
    return { trashed: true, name, trash_path, message: `Moved ${what} to the trash; restore brings it back` };
  });
}

export function trashAsset(writer: Writer, name: string, given: string): Promise<Trashed> {
  return writer.changeSkill(name, (folder) => {
    const target = writer.targetOf(folder, given, true);
    const { path } = target;
    if (target.isSkillFile || isNestedSkillFile(writer, target)) {
      throw new Refusal(`Cannot trash ${quote(path)} alone: a SKILL.md goes only with its skill`);
    }
    const info = lstatOf(target.file);
    if (!info) {
      throw new Refusal(`Cannot trash ${quote(path)}: give the exact path, ${quote(findFile(folder, path).path)}`);
    }
    if (info.isDirectory) throw new Refusal(`Cannot trash ${quote(path)}: it is a folder. Trash its files one by one`);
    const trash_path = writer.trash.keep(target.file, "move", writer.keepsake(folder, path, "trashed"));
    writer.announce(folder, target, true);
    return {
      trashed: true,
      name: folder.name,
      path,
      trash_path,
      message: `Moved ${path} to the trash; restore brings it back`,
    };
  });
}

/** Deletes only what it knows as an entry: TRASH_DIR may hold other things. */
export function emptyTrash(writer: Writer, trashPaths: string[]): Promise<number> {
  return writer.exclusively(() => {
    const confirmed = new Set(trashPaths);
    const entries = writer.trash.entries().filter((entry) => confirmed.has(entry.trash_path));
    for (const { trash_path } of entries) writer.trash.discard(trash_path);
    const left = entries.find(({ trash_path }) => lstatOf(trash_path));
    if (left) throw new Refusal(`Cannot delete ${left.trash_path}: check the owner and mode of its folder`);
    return entries.length;
  });
}
