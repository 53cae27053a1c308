// The trash folder, in the format of docs/authoring.md.
import { basename, dirname, join } from "node:path";
import { writeAtomic } from "../../shared/atomic.ts";
import { entriesOf, lstatOf } from "../../shared/disk.ts";
import { attempt } from "../../shared/errors.ts";
import { toFileName } from "../../shared/paths.ts";
import { compareText } from "../../shared/text.ts";
import { copyTree, destroy, move } from "./move.ts";

export interface Manifest {
  version: 1;
  kind: "skill" | "file";
  reason: "trashed" | "edited" | "overwritten" | "replaced";
  name: string;
  /** The skill's `path`. */
  skill_path?: string;
  /** For a skill, where its folder was. For a file, the real folder of its skill or overlay. */
  directory?: string;
  /** A file's path inside the skill. */
  path?: string;
  trashed_at: string;
}

export interface TrashEntry extends Manifest {
  trash_path: string;
  /** Left by tsoernes/skills-mcp, which kept no manifest and wrote `/` as `__`. */
  legacy?: true;
}

export type Keepsake = Omit<Manifest, "version" | "trashed_at">;

const LEGACY_NAME = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)(Z|[+-]\d{4})__(.+)$/s;

function legacyEntries(folder: string, owner?: string): TrashEntry[] {
  return entriesOf(folder).flatMap(({ name }): TrashEntry[] => {
    const trashed_at = attempt(() => new Date(name.replace(LEGACY_NAME, "$1-$2-$3T$4:$5:$6$7")).toISOString());
    const rest = LEGACY_NAME.exec(name)?.[8];
    if (!rest || !trashed_at) return [];
    const what = owner ? { kind: "file" as const, name: owner, path: rest } : { kind: "skill" as const, name: rest };
    return [{ version: 1, reason: "trashed", ...what, trashed_at, trash_path: join(folder, name), legacy: true }];
  });
}

export class Trash {
  constructor(readonly folder: string) {}

  /** Stores `source`, by moving or copying it. The manifest comes first: an entry counts once its item is there. */
  keep(source: string, how: "move" | "copy", keepsake: Keepsake): string {
    const shelf = join(this.folder, "versions", toFileName(keepsake.name));
    Deno.mkdirSync(shelf, { recursive: true, mode: 0o700 });
    let time = Date.now();
    const entryAt = (): string => join(shelf, new Date(time).toISOString().replace(/[-:]/g, ""));
    while (!claim(entryAt())) time++;
    const item = join(entryAt(), basename(source));
    try {
      const manifest: Manifest = { version: 1, ...keepsake, trashed_at: new Date(time).toISOString() };
      writeAtomic(`${entryAt()}.json`, JSON.stringify({ ...manifest, item: basename(source) }, null, 2));
      if (how === "move") move(source, item);
      else {
        copyTree(source, `${item}.partial`);
        Deno.renameSync(`${item}.partial`, item);
      }
      return item;
    } catch (error) {
      if (lstatOf(source)) this.discard(item);
      throw error;
    }
  }

  /** Removes an entry for good, with whatever it still holds. */
  discard(trashPath: string): void {
    const entry = dirname(trashPath);
    if (dirname(dirname(entry)) !== join(this.folder, "versions")) return destroy(trashPath);
    destroy(entry);
    destroy(`${entry}.json`);
  }

  /** Newest first. Without a name, all. */
  entries(name?: string): TrashEntry[] {
    const within = (area: string, only?: string): string[] =>
      (only ? [only] : entriesOf(join(this.folder, area)).map((entry) => entry.name))
        .map((inner) => join(this.folder, area, inner));
    const only = name && toFileName(name);
    const ours = within("versions", only).flatMap((shelf) =>
      entriesOf(shelf).filter((entry) => entry.isDirectory).flatMap((entry) => readEntry(join(shelf, entry.name)) ?? [])
    );
    const legacy = [
      ...legacyEntries(join(this.folder, "skills")),
      ...within("assets", only).flatMap((folder) => legacyEntries(folder, basename(folder))),
    ];
    return [...ours, ...legacy].filter((entry) => !name || entry.name === name)
      .sort((a, b) => compareText(b.trashed_at, a.trashed_at));
  }
}

function claim(folder: string): boolean {
  try {
    Deno.mkdirSync(folder, { mode: 0o700 });
    return true;
  } catch (error) {
    if (error instanceof Deno.errors.AlreadyExists) return false;
    throw error;
  }
}

function readEntry(folder: string): TrashEntry | undefined {
  return attempt(() => {
    const { item, ...manifest }: Manifest & { item: string } = JSON.parse(Deno.readTextFileSync(`${folder}.json`));
    const trash_path = join(folder, basename(item));
    return manifest.version === 1 && lstatOf(trash_path) ? { ...manifest, trash_path } : undefined;
  });
}
