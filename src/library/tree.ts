// The scan: a picture of one root's folders that is kept current one folder at a time.
import { basename, dirname } from "node:path";
import type { Root } from "../config/types.ts";
import type { Header } from "../format/header.ts";
import { isSkillFileName, SKILL_FILE } from "../format/spec.ts";
import { lstatOf, realOf, stampOf, statOf } from "../shared/disk.ts";
import { errorCode, messageOf } from "../shared/errors.ts";
import { child, isHiddenName, isWithin, toSlashes } from "../shared/paths.ts";
import type { Folder, TreeListener } from "./folder.ts";
import { escapesThroughLink } from "./guard.ts";
import { isVirtualEnvironment, type Role, skillFileAmong } from "./layout.ts";
import { PolledPaths } from "./polled.ts";
import type { Reading, Skill } from "./skill.ts";

export class Tree {
  readonly folders = new Map<string, Folder>();
  /** The folders whose SKILL.md cannot be served. */
  readonly broken = new Set<Folder>();
  /** Whether a file was read since the readings were last saved. */
  hasNewReadings = false;
  readonly polled = new PolledPaths();
  readonly #byReal = new Map<string, Folder>();
  /** Links wait until real folders are done, so that a skill is known by its direct path. */
  #waitingLinks: string[] = [];
  readonly #duplicateLinks = new Set<string>();
  #cached = new Map<string, Reading>();

  constructor(readonly root: Root, readonly listener: TreeListener, readonly topRole: Role = "open") {}

  get top(): Folder | undefined {
    return this.folders.get(this.root.path);
  }

  #skillOf({ path: dir, real }: Folder, file: string, reading: Reading, header: Header): Skill {
    return {
      root: this.root,
      dir,
      real,
      file,
      path: toSlashes(file.slice(child(this.root.path, "").length)),
      header,
      reading,
    };
  }

  /** A broken skill under its folder's name, so that it can still be validated, mended or trashed. */
  standInFor(folder: Folder): Skill {
    const { name, file = child(folder.path, SKILL_FILE), reading = { stamp: "", size: 0 } } = folder;
    return this.#skillOf(folder, file, reading, { name, description: "" });
  }

  /** Brings the whole tree up to date. Unchanged files cost a stat. */
  scan(cached = new Map<string, Reading>()): void {
    this.#cached = cached;
    if (this.top && !this.polled.hasMoved(this.root.path)) this.#visit(this.top, true);
    else this.#replace(this.root.path);
    this.#finish();
  }

  /** Looks at one folder at the top, without reading the others' names. A later scan fills in the rest. */
  peek(name: string): Skill | undefined {
    const path = child(this.root.path, name);
    if (this.top || statOf(child(this.root.path, SKILL_FILE))) return this.folders.get(path)?.skill;
    this.#enterRoot(false);
    this.touch(path, true);
    return this.folders.get(path)?.skill;
  }

  /** Brings one path up to date. With `replaced`, a folder there may be another folder than before. */
  touch(path: string, replaced: boolean): void {
    const parent = this.folders.get(dirname(path));
    const known = this.folders.get(path);
    // A link that is still there is polled again when it is next followed or read.
    if (replaced && !known && !isSkillFileName(basename(path))) this.polled.forgetLink(path);
    if (known && !replaced) this.#visit(known, false);
    else if (known || !parent) this.#replace(path);
    if (parent && (parent.listing !== undefined || isSkillFileName(basename(path)))) this.#visit(parent, false);
    else if (parent && !known) this.#replace(path);
    this.#finish();
  }

  get #canChange(): boolean {
    return this.root.kind !== "git" && this.root.kind !== "builtin";
  }

  #finish(): void {
    while (this.#waitingLinks.length > 0) {
      for (const path of this.#waitingLinks.splice(0).sort()) this.#follow(path);
    }
    this.#cached.clear();
  }

  #replace(path: string): void {
    const old = this.folders.get(path);
    if (old) this.#drop(old);
    this.polled.forgetLink(path);
    if (path === this.root.path) return this.#enterRoot(true);
    const parent = this.folders.get(dirname(path));
    const info = parent && lstatOf(path);
    if (info?.isSymlink) this.#waitingLinks.push(path);
    else if (parent && info?.isDirectory) this.#enter(parent, basename(path));
  }

  #enterRoot(visit: boolean): void {
    const { path } = this.root;
    this.polled.rememberLink(path);
    const real = statOf(path)?.isDirectory ? realOf(path) : undefined;
    if (real) {
      this.#add({
        name: basename(path),
        path,
        real,
        role: this.topRole,
        depth: 0,
        linked: false,
        isAnchor: this.#canChange,
      }, visit);
    }
  }

  #follow(path: string): void {
    const parent = this.folders.get(dirname(path));
    const role = parent && this.listener.roleOf(basename(path), parent);
    if (!parent || !role || role === "notes" || this.folders.has(path)) return;
    const [info, real] = [statOf(path), realOf(path)];
    if (info && !info.isDirectory) return;
    this.polled.rememberLink(path);
    const top = this.top!.real;
    const loops = (target: string): boolean => isWithin(target, parent.real) || isWithin(target, top);
    if (real && !loops(real) && !escapesThroughLink(this.root, top, real)) this.#enter(parent, basename(path), real);
  }

  #enter(parent: Folder, name: string, linkTarget?: string): void {
    const role = this.listener.roleOf(name, parent);
    const [path, real] = [child(parent.path, name), linkTarget ?? child(parent.real, name)];
    const linked = parent.linked || linkTarget !== undefined;
    if (!role || this.listener.isOffLimits(real)) return;
    if (linked && this.#byReal.has(real)) return void this.#duplicateLinks.add(path);
    const isAnchor = linkTarget !== undefined && this.#canChange;
    const folder: Folder = { name, path, real, role, depth: parent.depth + 1, linked, isAnchor };
    (parent.children ??= new Map()).set(name, folder);
    this.#add(folder);
  }

  #add(folder: Folder, visit = true): void {
    this.folders.set(folder.path, folder);
    this.#byReal.set(folder.real, folder);
    this.listener.folderAdded(folder);
    if (visit) this.#visit(folder, true);
  }

  #drop(folder: Folder): void {
    for (const inner of folder.children?.values() ?? []) this.#drop(inner);
    this.#setReading(folder, undefined, undefined);
    this.folders.delete(folder.path);
    this.polled.setContainer(folder.path, false);
    this.broken.delete(folder);
    this.folders.get(dirname(folder.path))?.children?.delete(folder.name);
    if (this.#byReal.get(folder.real) === folder) this.#byReal.delete(folder.real);
    this.listener.filesChanged(folder.path, folder.listing, undefined);
    this.listener.folderRemoved(folder);
    if (!folder.linked) return;
    // Another link to the same folder may now be the only way to it.
    for (const path of this.#duplicateLinks) this.#waitingLinks.push(path);
    this.#duplicateLinks.clear();
  }

  #visit(folder: Folder, deep: boolean): void {
    let entries: Deno.DirEntry[] = [];
    try {
      entries = [...Deno.readDirSync(folder.path)];
      folder.unreadable = undefined;
    } catch (error) {
      if (["ENOENT", "ENOTDIR"].includes(errorCode(error) ?? "")) return this.#drop(folder);
      folder.unreadable = messageOf(error);
    }
    const wasSkill = folder.skill !== undefined;
    this.#readSkill(folder, folder.role === "notes" ? undefined : skillFileAmong(entries));
    if (folder.unreadable ?? folder.reading?.problem) this.broken.add(folder);
    else this.broken.delete(folder);
    if (!folder.skill && isVirtualEnvironment(entries)) entries = [];
    this.#noteListing(folder, entries);

    if (folder.children) {
      const stillThere = new Set(entries.filter((entry) => !entry.isFile).map((entry) => entry.name));
      // Whether this is a skill decides the roles of all below it.
      const rolesChanged = wasSkill !== (folder.skill !== undefined);
      for (const inner of folder.children.values()) if (rolesChanged || !stillThere.has(inner.name)) this.#drop(inner);
    }
    for (const { name, isDirectory, isSymlink } of entries) {
      const known = folder.children?.get(name);
      if (known && deep) this.#visit(known, true);
      else if (!known && isDirectory) this.#enter(folder, name);
      else if (!known && isSymlink) this.#waitingLinks.push(child(folder.path, name));
    }
  }

  #noteListing(folder: Folder, entries: Deno.DirEntry[]): void {
    const listing = folder.role === "open" && !folder.skill
      ? undefined
      : entries.map((entry) => entry.name).filter((name) => !isHiddenName(name)).sort().join("/");
    if (listing !== folder.listing) this.listener.filesChanged(folder.path, folder.listing, listing);
    folder.listing = listing;
    this.polled.setContainer(folder.path, this.#canChange && (listing === undefined || folder.role === "shelf"));
  }

  #readSkill(folder: Folder, entry: Deno.DirEntry | undefined): void {
    if (!entry) return this.#setReading(folder, undefined, undefined);
    const file = child(folder.path, entry.name);
    const info = statOf(file);
    const escapes = entry.isSymlink && info && escapesThroughLink(this.root, this.top!.real, realOf(file) ?? "");
    if (!info || escapes) {
      const problem = escapes
        ? "it links to a private file, or out of its git source"
        : "it is a broken link, or unreadable";
      this.#setReading(folder, file, { stamp: "", size: 0, problem });
    } else {
      const stamp = stampOf(info);
      const known = folder.file === file ? folder.reading : this.#cached.get(file);
      if (known?.stamp !== stamp) this.hasNewReadings = true;
      this.#setReading(
        folder,
        file,
        known?.stamp === stamp ? known : this.listener.read(folder.path, file, info, stamp),
      );
    }
    if (entry.isSymlink) this.polled.rememberLink(file);
  }

  #setReading(folder: Folder, file: string | undefined, reading: Reading | undefined): void {
    if (folder.reading === reading) return;
    if (folder.skill) this.listener.skillRemoved(folder.skill);
    if (folder.file && folder.reading) {
      this.polled.forgetLink(folder.file);
      // A folder that is dropped is often added again at once.
      if (!reading) this.#cached.set(folder.file, folder.reading);
    }
    folder.file = file;
    folder.reading = reading;
    folder.skill = file && reading?.header ? this.#skillOf(folder, file, reading, reading.header) : undefined;
    if (folder.skill) this.listener.skillAdded(folder.skill);
  }
}
