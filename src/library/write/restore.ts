import { basename, dirname, join } from "node:path";
import { isSkillFileName } from "../../format/spec.ts";
import { eventualReal, lstatOf } from "../../shared/disk.ts";
import { Refusal } from "../../shared/errors.ts";
import { didYouMean } from "../../shared/nearest.ts";
import { isWithin, splitSkillPath, toFileName } from "../../shared/paths.ts";
import { quote } from "../../shared/text.ts";
import type { SkillFolder } from "../guard.ts";
import { candidates, mendable, openOnlySkill } from "../lookup.ts";
import { ownerOf } from "../placement.ts";
import { assertMovable } from "./discard.ts";
import { move } from "./move.ts";
import type { TrashEntry } from "./trash.ts";
import { makeFolder, type Writer } from "./writer.ts";

export interface RestoreRequest {
  name: string;
  path?: string;
  trash_path?: string;
}

export interface Restored {
  restored: true;
  name: string;
  path?: string;
  /** Where the version that was in the way went. */
  trash_path?: string;
  message: string;
}

/** Where a whole skill goes back to, if that lies in a root which is writable now. */
function homeOf(writer: Writer, entry: TrashEntry): string | undefined {
  const { placedRoots, config } = writer.library;
  const dir = entry.directory ?? (config.createIn.user && join(config.createIn.user, toFileName(entry.name)));
  if (!dir || !placedRoots.some(({ root }) => !root.protected && isWithin(root.path, dirname(dir)))) return undefined;
  return ownerOf(eventualReal(dirname(dir)), placedRoots)?.root.protected ? undefined : dir;
}

function choose(writer: Writer, { name, path, trash_path }: RestoreRequest): TrashEntry {
  const { library, trash } = writer;
  const served = candidates(library, name);
  const folders = (served.length > 0 ? served : mendable(library, name)).map((skill) => library.open(skill));
  const isFromHere = (entry: TrashEntry): boolean =>
    folders.some((folder) => folder.writeLayer.real === entry.directory);
  if (trash_path) {
    const entry = trash.entries().find((entry) => entry.trash_path === trash_path);
    if (!entry) {
      throw new Refusal(
        `The trash has no ${quote(trash_path)}: pass a trash_path as a result gave it, or leave it out`,
      );
    }
    if (entry.name === name || entry.skill_path === name || isFromHere(entry)) return entry;
    throw new Refusal(`This trash_path is of skill ${quote(entry.name)}, not of ${quote(name)}`);
  }
  const entries = name.toLowerCase().endsWith("skill.md")
    ? trash.entries().filter((entry) => entry.skill_path === name)
    : trash.entries(name.normalize("NFC"));
  const wanted = path && splitSkillPath(path).join("/");
  const isWanted = (entry: TrashEntry): boolean =>
    !wanted || entry.path === (entry.legacy ? wanted.replaceAll("/", "__") : wanted);
  const usable = entries.filter((entry) =>
    entry.kind === "skill" ? homeOf(writer, entry) !== undefined : entry.legacy ? folders.length > 0 : isFromHere(entry)
  );
  // Versions from before a rename are filed under the old name.
  const hadThisFolder = (entry: TrashEntry): boolean =>
    entry.skill_path === `${name}/SKILL.md` && entry.kind === "skill" && !!homeOf(writer, entry);
  const entry = usable.find(isWanted) ??
    trash.entries().filter((entry) => isFromHere(entry) || hadThisFolder(entry)).find(isWanted);
  if (entry) return entry;
  if (wanted && usable.length > 0) {
    const hint = didYouMean(wanted, new Set(usable.flatMap((entry) => entry.path ?? [])));
    throw new Refusal(`The trash has no version of ${quote(wanted)} in skill ${quote(name)}.${hint}`);
  }
  const hint = entries.length > 0
    ? ` It has versions from a folder that is not served now; to take the newest, give trash_path ${
      entries[0].trash_path
    }`
    : didYouMean(name, new Set(trash.entries().map((entry) => entry.name)));
  throw new Refusal(`The trash has nothing of skill ${quote(name)}.${hint}`);
}

function restoreSkill(writer: Writer, entry: TrashEntry): Restored {
  const { name } = entry;
  const dir = homeOf(writer, entry) ?? homeOf(writer, { ...entry, directory: undefined });
  if (!dir) {
    throw new Refusal(`Cannot restore skill ${quote(name)}: no root is writable. Start skillshelf with --skills-dir`);
  }
  if (lstatOf(dir)) assertMovable(writer, dir, eventualReal(dir));
  makeFolder(dirname(dir));
  const keepsake = { kind: "skill", reason: "replaced", name, skill_path: entry.skill_path, directory: dir } as const;
  const trash_path = lstatOf(dir) && writer.trash.keep(dir, "move", keepsake);
  try {
    move(entry.trash_path, dir);
  } catch (error) {
    if (trash_path) move(trash_path, dir);
    throw error;
  }
  writer.trash.discard(entry.trash_path);
  writer.library.wrote(dir, true);
  return {
    restored: true,
    name,
    trash_path,
    message: `Restored ${dir}${trash_path ? "; what was there is in the trash" : ""}`,
  };
}

function pathOf(entry: TrashEntry, given: string | undefined): string {
  if (given) return given;
  const segments = entry.legacy ? entry.path!.split("__") : [entry.path!];
  if (!segments.includes("")) return segments.join("/");
  throw new Refusal(`Cannot tell the path of ${quote(basename(entry.trash_path))} from its name: give path as well`);
}

function restoreFile(writer: Writer, folder: SkillFolder, entry: TrashEntry, given: string | undefined): Restored {
  // What was trashed as a link comes back as a link; an older version of a linked file goes to the link's target.
  const target = writer.targetOf(
    folder,
    pathOf(entry, given),
    entry.reason === "trashed" || lstatOf(entry.trash_path)?.isSymlink,
  );
  const { path, file } = target;
  if (target.isSkillFile && !isSkillFileName(entry.path ?? "") && entry.path !== path) {
    throw new Refusal(`Cannot restore ${quote(entry.path ?? "")} over the skill's SKILL.md`);
  }
  const current = lstatOf(file);
  if (current?.isDirectory) throw new Refusal(`Cannot restore ${quote(path)}: a folder is there. Give another path`);
  const undoFolder = makeFolder(dirname(file));
  const trash_path = current &&
    writer.trash.keep(file, current.isFile ? "copy" : "move", writer.keepsake(folder, path, "replaced"));
  try {
    move(entry.trash_path, file);
  } catch (error) {
    if (trash_path && current.isFile) writer.trash.discard(trash_path);
    else if (trash_path) move(trash_path, file);
    undoFolder();
    throw error;
  }
  writer.trash.discard(entry.trash_path);
  writer.announce(folder, target, !current);
  const message = `Restored ${path} as it was before it was ${entry.reason} at ${entry.trashed_at}${
    trash_path ? "; the version that was there is in the trash" : ""
  }`;
  return { restored: true, name: folder.name, path, trash_path, message };
}

export function restore(writer: Writer, request: RestoreRequest): Promise<Restored> {
  return writer.exclusively(async () => {
    const entry = choose(writer, request);
    if (entry.kind === "skill") return restoreSkill(writer, entry);
    return restoreFile(writer, await openOnlySkill(writer.library, request.name), entry, request.path);
  });
}
