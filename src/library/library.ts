// The skills of all roots, as they are now.
import { basename, dirname, isAbsolute, sep } from "node:path";
import type { DataFolders, LibraryConfig, Root } from "../config/types.ts";
import { NOTE_FOLDERS } from "../format/note.ts";
import { isSkillFileName } from "../format/spec.ts";
import { entriesOf, eventualReal, realOf, stampOf, statOf } from "../shared/disk.ts";
import { LIMITS } from "../shared/limits.ts";
import { child, toFileName } from "../shared/paths.ts";
import type { Folder, TreeListener } from "./folder.ts";
import { SkillFolder } from "./guard.ts";
import { roleInRepository, roleOf } from "./layout.ts";
import { News } from "./news.ts";
import { overlayOf, type PlacedRoot } from "./placement.ts";
import { cacheFile, loadReadings, saveReadings, SMALL_LIBRARY } from "./reading-cache.ts";
import { Refresher } from "./refresher.ts";
import { plantRoot } from "./seed.ts";
import { Shelf } from "./shelf.ts";
import { type Reading, type Skill, type Skipped, skipReading, takeReading } from "./skill.ts";
import { Tree } from "./tree.ts";

export interface LibraryEvents {
  changed(resourcesChanged: boolean): void;
  warn(message: string): void;
}

function isNotePath(path: string): boolean {
  return path.split(sep).some((segment) => NOTE_FOLDERS.includes(segment));
}

export class Library {
  readonly roots: Root[];
  readonly shelf: Shelf;
  readonly trees: Tree[];
  /** Grows whenever a note may have changed. */
  notesVersion = 0;
  /** When a caller was last served; background work stays out of the way. */
  lastUsed = performance.now();
  /** Watched so that notes written by other servers are noticed. */
  readonly #overlays: Tree[];
  readonly #offLimits: string[];
  readonly #refresher?: Refresher;
  #isScanned = false;
  readonly #news = new News();

  constructor(readonly config: LibraryConfig, isAllowed: (skill: Skill) => boolean, readonly events: LibraryEvents) {
    this.roots = config.roots.map(plantRoot);
    this.shelf = new Shelf(this.roots, isAllowed, (skill) => this.#treeOf(skill.root).hasNewReadings = true);
    this.#offLimits = Object.values(config.data ?? {}).map(eventualReal);
    const listener: TreeListener = {
      skillAdded: (skill) => (this.shelf.add(skill), this.#news.skill(skill, 1)),
      skillRemoved: (skill) => (this.shelf.remove(skill), this.#news.skill(skill, -1)),
      folderAdded: (folder) => this.#refresher?.folderAdded(folder),
      folderRemoved: (folder) => this.#refresher?.folderRemoved(folder),
      filesChanged: (path, before, after) => this.#news.files(path, before, after),
      ...config.data ? { read: takeReading, roleOf } : { read: skipReading, roleOf: roleInRepository },
      isOffLimits: (real) => this.#offLimits.includes(real) || this.shelf.all.size >= LIMITS.skills,
    };
    this.trees = this.roots.map((root) => new Tree(root, listener));
    this.#overlays = this.roots.flatMap((root) =>
      root.overlay ? [new Tree({ ...root, path: root.overlay.folder }, listener, "notes")] : []
    );
    if (config.refresh === "once") return;
    this.#refresher = new Refresher({
      touch: (path, replaced) => this.touch(path, replaced),
      scan: () => this.#scan(),
      silentChanges: () => this.#allTrees.flatMap((tree) => tree.polled.changes()),
      allFolders: () => this.#allTrees.flatMap((tree) => [...tree.folders.keys()]),
      size: () => this.shelf.all.size,
      warn: events.warn,
    }, config.refresh);
    this.current();
    this.#news.listener = events.changed;
  }

  get #allTrees(): Tree[] {
    return [...this.trees, ...this.#overlays];
  }

  get data(): DataFolders {
    if (!this.config.data) throw new Error("This worker was started without a data folder");
    return this.config.data;
  }

  get refreshMode(): string {
    return this.#refresher?.mode ?? "once";
  }

  get placedRoots(): PlacedRoot[] {
    return this.trees.map(({ root, top }) => ({
      root,
      real: top?.real ?? (this.#isScanned ? undefined : realOf(root.path)) ?? root.path,
    }));
  }

  /** Stand-ins for the skills that cannot be served. */
  get broken(): { skill: Skill; reason: string }[] {
    return this.trees.flatMap((tree) =>
      [...tree.broken].map((folder) => ({
        skill: tree.standInFor(folder),
        reason: folder.unreadable ?? folder.reading!.problem!,
      }))
    ).filter(({ skill }) => this.shelf.isAllowed(skill));
  }

  /** Overlays whose skill has moved or gone. */
  get orphanedOverlays(): string[] {
    const { placedRoots } = this;
    const trees = this.#overlays.filter((tree) => tree.top && tree.root.overlay?.by === "path");
    const claimed = new Set(
      trees.length > 0 ? this.shelf.all.values().map((skill) => overlayOf(skill, placedRoots)) : [],
    );
    const orphansAt = ({ path, children }: Folder): string[] => {
      if (claimed.has(path)) return [];
      const holdsFiles = entriesOf(path).some(({ name, isFile }) => isFile || NOTE_FOLDERS.includes(name));
      return holdsFiles ? [path] : [...children?.values() ?? []].flatMap(orphansAt);
    };
    return trees.flatMap((tree) => orphansAt(tree.top!));
  }

  get skipped(): Skipped[] {
    const skipped = [
      ...this.broken.map(({ skill, reason }) => ({ path: skill.file, reason })),
      ...this.trees.flatMap((tree) => tree.polled.brokenLinks),
    ]
      .sort((a, b) => a.path < b.path ? -1 : 1);
    if (this.shelf.all.size < LIMITS.skills) return skipped;
    const reason = `the scan stopped at the limit of ${LIMITS.skills} skills: serve fewer or narrower roots`;
    return [{ path: this.roots.at(-1)!.path, reason }, ...skipped];
  }

  #treeOf(root: Root): Tree {
    return this.trees[this.roots.indexOf(root)];
  }

  #scan(): void {
    for (const tree of this.trees) {
      const isCached = !this.#isScanned && this.config.data;
      tree.scan(isCached ? loadReadings(cacheFile(this.data.home, tree.root.source, "json")) : undefined);
    }
    for (const tree of this.#overlays) tree.scan();
    this.#isScanned = true;
    this.notesVersion++;
  }

  /** The shelf, for an answer about the whole library. */
  current(): Shelf {
    if (!this.#isScanned) this.#scan();
    this.#refresher?.flushAll();
    return this.shelf;
  }

  /** The shelf, for an answer about one skill. */
  known(): Shelf {
    if (!this.#isScanned) this.#scan();
    this.#refresher?.flush();
    return this.shelf;
  }

  /**
   * Spares a command that reads one skill the scan of a large library. A folder of the skill's own name at the top of
   * the first root is the one that the name means, whatever else there is.
   */
  peek(name: string): Skill | undefined {
    const tree = this.#isScanned ? undefined : this.trees.find(({ root }) => statOf(root.path));
    const isLarge = tree && statOf(cacheFile(this.data.home, tree.root.source, "json"));
    const skill = isLarge && toFileName(name) === name ? tree.peek(name) : undefined;
    return skill?.header.name === name && this.shelf.isAllowed(skill) ? skill : undefined;
  }

  async lookAgain(): Promise<void> {
    await this.#refresher?.lookAgain();
  }

  touch(path: string, replaced: boolean): void {
    for (const tree of this.#allTrees) tree.touch(path, replaced);
    const isOverlay = this.#overlays.some((tree) => path.startsWith(tree.root.path));
    if (isOverlay || isNotePath(path)) this.notesVersion++;
  }

  /** After a write of our own, so that the very next call sees it. */
  wrote(path: string, cameOrWent: boolean): void {
    for (const tree of this.#allTrees) {
      if (!path.startsWith(tree.root.path)) continue;
      let changed = path;
      while (changed.length > tree.root.path.length && !tree.folders.has(dirname(changed))) changed = dirname(changed);
      tree.touch(changed, true);
    }
    if (isNotePath(path)) this.notesVersion++;
    // The scan does not follow every folder inside a skill.
    if (cameOrWent) this.#news.files(path, undefined, String(performance.now()));
  }

  /** Whether the skill's file is as it was read. If not, the picture is updated. */
  confirm(skill: Skill): boolean {
    const info = statOf(skill.file);
    if (info && stampOf(info) === skill.reading.stamp) return true;
    this.touch(skill.dir, false);
    return false;
  }

  /** The skills whose SKILL.md has this path. Where roots agree on its name, the earliest wins as ever. */
  atPath(given: string): Skill[] {
    const found = this.trees.flatMap((tree) => {
      const file = isAbsolute(given) ? given : child(tree.root.path, given.replace(/[\\/]/g, sep));
      const { skill } = tree.folders.get(dirname(file)) ?? {};
      return skill && isSkillFileName(basename(file)) && this.shelf.isAllowed(skill) ? [skill] : [];
    });
    return found.filter((skill) => skill === found.find((other) => other.header.name === skill.header.name));
  }

  /** Cheap enough to ask of every skill, because the scan has already seen the folders. */
  hasNotes(skill: Skill, roots: PlacedRoot[]): boolean {
    const overlay = this.#overlays.some((tree) => tree.top) ? overlayOf(skill, roots) : undefined;
    const own: Folder | undefined = this.#treeOf(skill.root).folders.get(skill.dir);
    return NOTE_FOLDERS.some((name) =>
      own?.children?.has(name) || (overlay && this.#overlays.some((tree) => tree.folders.has(child(overlay, name))))
    );
  }

  open(skill: Skill): SkillFolder {
    const isServed = (dir: string): boolean => {
      const inner = this.#treeOf(skill.root).folders.get(dir)?.skill;
      return !inner || this.shelf.isAllowed(inner);
    };
    return new SkillFolder(skill, overlayOf(skill, this.placedRoots), this.#offLimits, isServed);
  }

  saveCaches(): void {
    for (const tree of this.trees.filter((tree) => tree.hasNewReadings && tree.folders.size > SMALL_LIBRARY)) {
      tree.hasNewReadings = false;
      const readings = [...tree.folders.values()].flatMap(({ file, reading }): [string, Reading][] =>
        file && reading ? [[file, reading]] : []
      );
      saveReadings(cacheFile(this.data.home, tree.root.source, "json"), readings);
    }
  }
}
