// Lists a skill's files, with its overlay as part of it.
import { lookup } from "mrmime";
import { join } from "node:path";
import { NOTE_FOLDERS } from "../format/note.ts";
import { entriesOf, realOf, statOf } from "../shared/disk.ts";
import { attempt, Refusal } from "../shared/errors.ts";
import { didYouMean } from "../shared/nearest.ts";
import { child, isHiddenName, isSecretName } from "../shared/paths.ts";
import { quote } from "../shared/text.ts";
import type { Located, SkillFolder } from "./guard.ts";
import { isInstalledFolder, isVirtualEnvironment } from "./layout.ts";

const SCRIPT_TYPES: Record<string, string> = { py: "text/x-python", sh: "text/x-shellscript", ts: "text/typescript" };

export function mimeTypeOf(path: string): string | undefined {
  const extension = /\.(\w+)$/.exec(path)?.[1].toLowerCase() ?? "";
  const type: unknown = Object.hasOwn(SCRIPT_TYPES, extension) ? SCRIPT_TYPES[extension] : lookup(extension);
  return typeof type === "string" ? type : undefined;
}

export interface Listing {
  files: string[];
  folders: string[];
  /** Names only: they are never served. */
  envFiles: string[];
}

/** One folder's direct children, as paths inside the skill. Linked folders are left out: their files have real names. */
export function listFolder(folder: SkillFolder, path: string): Listing | undefined {
  const [files, folders] = [new Set<string>(), new Set<string>()];
  const envFiles: string[] = [];
  let exists = false;
  for (const layer of folder.layers) {
    const dir = join(layer.dir, path);
    const real = realOf(dir);
    if (real !== join(layer.real, path) || !folder.holds(layer, real)) continue;
    const entries = entriesOf(dir);
    exists ||= entries.length > 0 || Deno.statSync(dir).isDirectory;
    if (path !== "" && isVirtualEnvironment(entries)) continue;
    for (const { name, isFile, isDirectory, isSymlink } of entries) {
      if (!isDirectory && /^\.env/i.test(name) && isSecretName(name)) envFiles.push(name);
      if (isHiddenName(name) || /[\\\x00-\x1f]/.test(name)) continue;
      const inner = path === "" ? name : `${path}/${name}`;
      const needsLook = isSymlink || (isFile && name !== folder.fileName && folder.mayHideSecret);
      if (needsLook ? attempt(() => folder.locate(inner)) : isFile) files.add(inner);
      else if (isDirectory && !isInstalledFolder(name) && folder.holds(layer, child(real, name))) folders.add(inner);
    }
  }
  return exists ? { files: [...files].sort(), folders: [...folders].sort(), envFiles } : undefined;
}

/** Every file at or below a folder, a folder's own files first. */
export function* walk(folder: SkillFolder, path = ""): Generator<string> {
  const listing = listFolder(folder, path);
  yield* listing?.files ?? [];
  for (const inner of listing?.folders ?? []) yield* walk(folder, inner);
}

/** Every file but SKILL.md. */
export function assetPaths(folder: SkillFolder): string[] {
  const paths = [...walk(folder)].filter((path) => path !== folder.fileName);
  // A source may later ship a file at a path that the user had taken. The user's is then listed by its full address.
  const isInBoth = (path: string): boolean =>
    folder.layers.length > 1 && folder.layers.every(({ dir }) => statOf(join(dir, path))?.isFile);
  return [...paths, ...paths.filter(isInBoth).map((path) => folder.overlayPrefix + path)].sort();
}

const OVERVIEW = { filesPerFolder: 30, folders: 25, characters: 4_000 };

/** The files to name on load: a few of each folder, so that a thousand icons do not hide the one script. */
export function overview(folder: SkillFolder, top: Listing): { files: string[]; isPartial: boolean } {
  const files: string[] = [];
  const pending = top.folders.filter((path) => !NOTE_FOLDERS.includes(path));
  let room = OVERVIEW.characters;
  let isPartial = false;
  const take = (paths: string[]): void => {
    const shown = paths.slice(0, OVERVIEW.filesPerFolder).filter((path) => (room -= path.length + 3) > 0);
    isPartial ||= shown.length < paths.length;
    files.push(...shown);
  };
  take(top.files.filter((path) => path !== folder.fileName));
  let opened = 0;
  for (; opened < Math.min(OVERVIEW.folders, pending.length) && room > 0; opened++) {
    const listing = listFolder(folder, pending[opened]);
    take(listing?.files ?? []);
    pending.push(...listing?.folders.slice(0, OVERVIEW.folders + 1) ?? []);
  }
  return { files, isPartial: isPartial || opened < pending.length };
}

/** The file at a path, also when the path is wrong only in letter case or Unicode form. */
export function findFile(folder: SkillFolder, given: string): Located {
  const exact = folder.locate(given);
  if (exact) return exact;
  const fold = (path: string): string => path.normalize("NFC").toLowerCase();
  const wanted = fold(folder.split(given).segments.join("/"));
  const paths = [...walk(folder)];
  const alike = paths.filter((path) => fold(path) === wanted);
  const found = alike.length === 1 && folder.locate(alike[0]);
  if (found) return found;
  const hint = didYouMean(given, paths) || " List the skill's assets to see its files.";
  throw new Refusal(`Skill ${quote(folder.name)} has no file ${quote(given)}.${hint}`);
}
