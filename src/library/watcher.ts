import { basename, dirname } from "node:path";
import { entriesOf, realOf, statOf } from "../shared/disk.ts";
import { attempt, messageOf } from "../shared/errors.ts";
import { child, isWithin } from "../shared/paths.ts";
import { sleep } from "../shared/time.ts";
import type { Folder } from "./folder.ts";

/** Deno compares each event with every watched path, which is also why folders are not watched one by one. */
const MAX_ANCHORS = 300;
/** Folders that a watch may cover beyond those the scan entered, such as `.git` and `node_modules`. */
const MAX_EXTRA_FOLDERS = 20_000;

export interface WatchListener {
  changed(path: string, replaced: boolean): void;
  /** Events were lost. */
  overflowed(): void;
  /** The watch has begun, and anything may have changed before it did. */
  started(): void;
  failed(cause: string): void;
}

/** The folders that Deno's recursive watch will enter. It follows every link, and cannot be stopped once it is off. */
function* reachable(path: string, reals: string[], links: string[]): Generator<string> {
  yield path;
  for (const { name, isDirectory, isSymlink } of entriesOf(path)) {
    const inner = child(path, name);
    const real = isDirectory ? child(reals.at(-1)!, name) : isSymlink && statOf(inner)?.isDirectory && realOf(inner);
    if (!real || reals.includes(real)) continue;
    if (isSymlink && isWithin(real, reals[0])) throw new Error(`${inner} links to a folder above its root`);
    if (isSymlink) links.push(inner);
    yield* reachable(inner, [...reals, real], links);
  }
}

/** One recursive watch on the roots, and on the linked folders that lie outside them. */
export class Watcher {
  readonly #byReal = new Map<string, Folder[]>();
  readonly #anchors = new Set<Folder>();
  /** The system has one watch for a folder however it is reached, and drops it when any of these goes. */
  #links: string[] = [];
  #current?: { watcher: Deno.FsWatcher; ended: Promise<void> };
  #state: "stale" | "starting" | "watching" | "failed" = "watching";

  constructor(readonly listener: WatchListener) {}

  get isWatching(): boolean {
    return this.#state === "watching";
  }

  add(folder: Folder): void {
    this.#byReal.set(folder.real, [...this.#byReal.get(folder.real) ?? [], folder]);
    if (!folder.isAnchor) return;
    this.#anchors.add(folder);
    this.renew();
  }

  remove(folder: Folder): void {
    const aliases = this.#byReal.get(folder.real)?.filter((other) => other !== folder) ?? [];
    if (aliases.length > 0) this.#byReal.set(folder.real, aliases);
    else this.#byReal.delete(folder.real);

    if (this.#anchors.delete(folder)) this.renew();
  }

  renew(): void {
    const wasWatching = this.isWatching;
    if (this.#state !== "failed") this.#state = "stale";
    if (wasWatching) this.#restart();
  }

  async #restart(): Promise<void> {
    while (this.#state === "stale") {
      // Lets the first answer go out, or a burst of changes end.
      await sleep(100);
      if (this.#state !== "stale") return;
      this.#state = "starting";
      try {
        await this.#start();
      } catch (error) {
        if (error instanceof Deno.errors.NotFound) this.renew();
        else this.#fail(error);
      }
    }
  }

  #outermost(): Folder[] {
    const byReal = new Map([...this.#anchors].reverse().map((folder) => [folder.real, folder]));
    const isInner = (real: string): boolean =>
      dirname(real) !== real && (byReal.has(dirname(real)) || isInner(dirname(real)));
    return [...byReal.values()].filter(({ real, path }) => !isInner(real) && statOf(path)).sort((a, b) =>
      a.depth - b.depth
    );
  }

  async #start(): Promise<void> {
    const anchors = this.#outermost();
    if (anchors.length > MAX_ANCHORS) throw new Error(`more than ${MAX_ANCHORS} folders are linked from elsewhere`);
    let count = 0;
    this.#links = [];
    for (const _ of anchors.values().flatMap(({ path, real }) => reachable(path, [real], this.#links))) {
      if (++count > 3 * this.#byReal.size + MAX_EXTRA_FOLDERS) throw new Error("the roots hold too many other folders");
      if (count % 100 === 0) await sleep(0);
    }
    await this.#stop();
    if (this.#state !== "starting") return;
    const watcher = anchors.length > 0 ? Deno.watchFs(anchors.map(({ path }) => path)) : undefined;
    this.#current = watcher && { watcher, ended: this.#listen(watcher) };
    this.#state = "watching";
    this.listener.started();
  }

  /** Deno counts watches by path, so the old one must be gone before a path can be watched anew. */
  async #stop(): Promise<void> {
    attempt(() => this.#current?.watcher.close());
    await this.#current?.ended;
  }

  #fail(error: unknown): void {
    this.#state = "failed";
    this.listener.failed(messageOf(error));
    this.#stop();
  }

  async #listen(watcher: Deno.FsWatcher): Promise<void> {
    try {
      for await (const { flag, kind, paths } of watcher) {
        if (flag === "rescan") this.listener.overflowed();
        else if (kind !== "access") paths.forEach((path) => this.#report(path, kind !== "modify"));
      }
    } catch (error) {
      this.#fail(error);
    }
  }

  /** The system names a folder by only one of the paths that lead to it. */
  #report(path: string, replaced: boolean): void {
    if (replaced && this.#links.some((link) => link.startsWith(path) && isWithin(path, link))) this.renew();
    const folder = dirname(path);
    const isAnchor = this.#anchors.values().some((anchor) => anchor.path === path || anchor.real === path);
    const parents = this.#byReal.get(folder) ?? (isAnchor ? undefined : this.#byReal.get(realOf(folder) ?? ""));
    for (const parent of parents ?? []) this.listener.changed(child(parent.path, basename(path)), replaced);
    if (isAnchor) this.listener.changed(path, replaced);
  }
}
