import { basename, dirname } from "node:path";
import { statOf } from "../shared/disk.ts";
import { attempt, messageOf } from "../shared/errors.ts";
import { child } from "../shared/paths.ts";
import { sleep } from "../shared/time.ts";
import type { Folder } from "./tree.ts";

const BATCH_SIZE = 256;

interface Batch {
  watcher: Deno.FsWatcher;
  ended: Promise<void>;
  /** Real path to the path that was watched. */
  paths: Map<string, string>;
}

export interface WatchListener {
  changed(path: string, replaced: boolean): void;
  /** Events were lost. */
  overflowed(): void;
  /** These folders are watched from now on, and may have changed before. */
  started(folders: Folder[]): void;
  failed(cause: string): void;
}

/**
 * Watches exactly the folders that the scan entered. A recursive watch would miss linked folders and spend the
 * system's watches on `node_modules`. A real folder is watched once, since the system reports it under one path only.
 */
export class Watcher {
  readonly #folders = new Map<string, Folder[]>();
  readonly #unwatched = new Set<string>();
  /** By real path and by watched path. It outlives a folder, until the batch is closed. */
  readonly #batchOf = new Map<string, Batch>();
  readonly #realOf = new Map<string, string>();
  #isWorking = false;
  #hasFailed = false;

  constructor(readonly listener: WatchListener) {}

  get isComplete(): boolean {
    return !this.#hasFailed && !this.#isWorking;
  }

  add(folder: Folder): void {
    if (this.#hasFailed) return;
    const aliases = this.#folders.get(folder.real);
    if (aliases) aliases.push(folder);
    else this.#folders.set(folder.real, [folder]);
    this.#unwatched.add(folder.real);
    if (!this.#isWorking) this.#work();
  }

  remove(folder: Folder): void {
    const aliases = this.#folders.get(folder.real)?.filter((other) => other !== folder) ?? [];
    if (aliases.length > 0) this.#folders.set(folder.real, aliases);
    else this.#folders.delete(folder.real);
  }

  /** After lost events, any folder may have been replaced, and its watch with it. */
  renewAll(): void {
    for (const real of this.#folders.keys()) this.#unwatched.add(real);
    if (!this.#isWorking) this.#work();
  }

  async #work(): Promise<void> {
    this.#isWorking = true;
    // The first answer goes out before this starts.
    await sleep(30);
    while (this.#unwatched.size > 0 && !this.#hasFailed) {
      const reals = this.#unwatched.values().take(BATCH_SIZE).toArray();
      // Deno counts watches by path, so a path that an old batch holds would not be watched anew.
      const paths = reals.flatMap((real) => [real, this.#folders.get(real)?.[0].path ?? real]);
      await this.#close(paths.flatMap((path) => this.#batchOf.get(path) ?? []));
      for (const real of reals) this.#unwatched.delete(real);
      this.#open(reals.flatMap((real) => this.#folders.get(real)?.[0] ?? []).filter((f) => !this.#batchOf.has(f.path)));
      await sleep(0);
    }
    if (this.#hasFailed) await this.#close([...this.#batchOf.values()]);
    this.#isWorking = false;
  }

  async #close(batches: Batch[]): Promise<void> {
    for (const batch of new Set(batches)) {
      attempt(() => batch.watcher.close());
      for (const [real, path] of batch.paths) {
        this.#batchOf.delete(real);
        this.#batchOf.delete(path);
        this.#realOf.delete(path);
        if (this.#folders.has(real)) this.#unwatched.add(real);
      }
      await batch.ended;
    }
  }

  #open(folders: Folder[]): void {
    const present = folders.filter((folder) => !folder.unreadable && statOf(folder.path));
    if (present.length === 0) return;
    try {
      const watcher = Deno.watchFs(present.map((folder) => folder.path), { recursive: false });
      const batch = { watcher, ended: this.#listen(watcher), paths: new Map(present.map((f) => [f.real, f.path])) };
      for (const { real, path } of present) {
        this.#batchOf.set(real, batch).set(path, batch);
        this.#realOf.set(path, real);
      }
      this.listener.started(folders.flatMap((folder) => this.#folders.get(folder.real) ?? []));
    } catch (error) {
      // A folder vanished just now; the next round leaves it out.
      if (error instanceof Deno.errors.NotFound) present.forEach((folder) => this.#unwatched.add(folder.real));
      else this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    this.#hasFailed = true;
    this.listener.failed(messageOf(error));
  }

  async #listen(watcher: Deno.FsWatcher): Promise<void> {
    try {
      for await (const event of watcher) {
        if (event.flag === "rescan") this.listener.overflowed();
        if (event.kind === "access") continue;
        for (const path of event.paths) this.#report(path, event.kind !== "modify");
      }
    } catch (error) {
      this.#fail(error);
    }
  }

  #report(path: string, replaced: boolean): void {
    const aliasesOf = (watched: string): Folder[] => this.#folders.get(this.#realOf.get(watched) ?? watched) ?? [];
    for (const parent of aliasesOf(dirname(path))) this.listener.changed(child(parent.path, basename(path)), replaced);
    for (const folder of aliasesOf(path)) this.listener.changed(folder.path, replaced);
  }
}
