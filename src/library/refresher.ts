// Decides when the picture of the roots is brought up to date.
import { sleep } from "../shared/time.ts";
import type { Folder } from "./tree.ts";
import { Watcher } from "./watcher.ts";

export interface Refreshable {
  touch(path: string, replaced: boolean): void;
  scan(): void;
  changedLinks(): string[];
  allFolders(): Folder[];
  warn(message: string): void;
}

const SETTLE_MS = 15;
const POLL_MS = 200;
const SWEEP_MS = 15_000;

export class Refresher {
  readonly watcher?: Watcher;
  readonly #dirty = new Map<string, boolean>();
  readonly #toVerify = new Set<string>();
  #isPolling: boolean;
  #lostEvents = false;
  #isScheduled = false;
  #scannedAt = performance.now();

  constructor(readonly library: Refreshable, mode: "watch" | "poll") {
    this.#isPolling = mode === "poll";
    this.watcher = this.#isPolling ? undefined : new Watcher({
      changed: (path, replaced) => this.#mark(path, replaced),
      overflowed: () => {
        this.#lostEvents = true;
        this.#schedule(SETTLE_MS);
      },
      started: (folders) => this.#verify(folders),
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

  /** Applies every change that is known of. */
  flush(): void {
    if (this.#lostEvents) {
      this.#lostEvents = false;
      this.#scan();
      this.watcher?.renewAll();
    }
    for (const [path, replaced] of this.#dirty) this.library.touch(path, replaced);
    this.#dirty.clear();
  }

  /** Before an answer about the whole library. */
  flushAll(): void {
    this.flush();
    const age = performance.now() - this.#scannedAt;
    if (this.#isPolling && age > 2 * POLL_MS) this.#scan();
    // Network and container mounts accept a watch and then stay silent.
    else if (age > SWEEP_MS) {
      this.#scannedAt = performance.now();
      this.#verify(this.library.allFolders());
    }
  }

  /** Before saying that a skill does not exist: it may have been made a moment ago. */
  async lookAgain(): Promise<void> {
    await sleep(5);
    this.#markChangedLinks();
    this.flush();
    if (!this.watcher?.isComplete || this.#toVerify.size > 0) this.#scan();
  }

  #scan(): void {
    this.#toVerify.clear();
    this.library.scan();
    this.#scannedAt = performance.now();
  }

  #mark(path: string, replaced: boolean): void {
    this.#dirty.set(path, replaced || this.#dirty.get(path) === true);
    this.#schedule(SETTLE_MS);
  }

  #markChangedLinks(): void {
    for (const path of this.library.changedLinks()) this.#mark(path, true);
  }

  #verify(folders: Folder[]): void {
    for (const folder of folders) this.#toVerify.add(folder.path);
    this.#schedule(0);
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
      this.#markChangedLinks();
      if (this.#isPolling) this.#scan();
      // At most a fifth of the time goes to polling, however large the library.
      this.#poll(Math.max(POLL_MS, 4 * (performance.now() - started)));
    }, delay);
  }
}
