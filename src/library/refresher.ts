// Decides when the picture of the roots is brought up to date.
import { sleep } from "../shared/time.ts";
import type { Folder } from "./folder.ts";
import { Watcher } from "./watcher.ts";

export interface Refreshable {
  touch(path: string, replaced: boolean): void;
  scan(): void;
  /** The changes that a watch does not report, each with whether the path may be another folder now. */
  silentChanges(): [string, boolean][];
  allFolders(): string[];
  size(): number;
  warn(message: string): void;
}

const SETTLE_MS = 15;
const POLL_MS = 200;
const SWEEP_MS = 15_000;
const SWEEP_MS_PER_SKILL = 5;
const IDLE_MS = 60_000;

export class Refresher {
  readonly #watcher?: Watcher;
  readonly #dirty = new Map<string, boolean>();
  readonly #toVerify = new Set<string>();
  /** New folders, which may change before the system watches them. */
  #fresh: string[] = [];
  #isPolling: boolean;
  #lostEvents = false;
  #isScheduled = false;
  #scannedAt = performance.now();
  #askedAt = performance.now();

  constructor(readonly library: Refreshable, mode: "watch" | "poll") {
    this.#isPolling = mode === "poll";
    this.#watcher = this.#isPolling ? undefined : new Watcher({
      changed: (path, replaced) => this.#mark(path, replaced),
      overflowed: () => {
        this.#lostEvents = true;
        this.#schedule(SETTLE_MS);
      },
      started: () => this.#verify(library.allFolders()),
      failed: (cause) => {
        if (!this.#isPolling) library.warn(`Cannot watch the skills, so they are polled instead: ${cause}`);
        this.#isPolling = true;
      },
    });
    this.#poll();
  }

  get mode(): string {
    return this.#isPolling ? "poll" : "watch";
  }

  folderAdded(folder: Folder): void {
    if (this.#watcher?.isWatching) this.#fresh.push(folder.path);
    this.#watcher?.add(folder);
  }

  folderRemoved(folder: Folder): void {
    this.#watcher?.remove(folder);
  }

  /** Applies every change that is known of. */
  flush(): void {
    if (this.#lostEvents) {
      this.#lostEvents = false;
      this.#watcher?.renew();
      this.#scan();
    }
    for (const [path, replaced] of this.#dirty) this.library.touch(path, replaced);
    this.#dirty.clear();
  }

  /** Before an answer about the whole library. */
  flushAll(): void {
    this.flush();
    this.#askedAt = performance.now();
    const age = this.#askedAt - this.#scannedAt;
    if (this.#isPolling && age > 2 * POLL_MS) this.#scan();
    // Network and container mounts accept a watch and then stay silent.
    else if (age > Math.max(SWEEP_MS, SWEEP_MS_PER_SKILL * this.library.size())) {
      this.#scannedAt = this.#askedAt;
      this.#verify(this.library.allFolders());
    }
  }

  /** Before saying that a skill does not exist: it may have been made a moment ago. */
  async lookAgain(): Promise<void> {
    await sleep(2);
    this.#markSilentChanges();
    this.flush();
    if (!this.#watcher?.isWatching || this.#toVerify.size > 0) this.#scan();
  }

  #scan(): void {
    this.#toVerify.clear();
    this.#dirty.clear();
    this.library.scan();
    this.#scannedAt = performance.now();
  }

  #mark(path: string, replaced: boolean): void {
    this.#dirty.set(path, replaced || this.#dirty.get(path) === true);
    this.#schedule(SETTLE_MS);
  }

  #markSilentChanges(): void {
    for (const [path, replaced] of this.library.silentChanges()) this.#mark(path, replaced);
  }

  #verify(paths: string[]): void {
    for (const path of paths) this.#toVerify.add(path);
    if (paths.length > 0) this.#schedule(0);
  }

  /** Works in short slices, so that calls are answered in between. */
  #schedule(delay: number): void {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    setTimeout(() => {
      this.#isScheduled = false;
      this.flush();
      const deadline = performance.now() + 3;
      for (const path of this.#toVerify) {
        if (performance.now() > deadline) return this.#schedule(0);
        this.#toVerify.delete(path);
        this.library.touch(path, false);
      }
    }, delay);
  }

  #poll(delay: number = POLL_MS): void {
    setTimeout(() => {
      const started = performance.now();
      this.#markSilentChanges();
      this.#verify(this.#fresh);
      this.#fresh = [];
      if (this.#isPolling) (this.flush(), this.#scan());
      // However large the library, polling takes at most a fifth of the time, and far less while nobody asks.
      const rest = started - this.#askedAt > IDLE_MS ? 50 : 4;
      this.#poll(Math.max(POLL_MS, rest * (performance.now() - started)));
    }, delay);
  }
}
