// Keeps the store in step with the library, whatever other servers or a damaged file do to it.
import { dirname } from "node:path";
import { attempt, messageOf } from "../shared/errors.ts";
import { sleep } from "../shared/time.ts";
import type { Document } from "./document.ts";
import { isBusy, Store, type StoredDocument } from "./store.ts";

export interface Source<Item> {
  item: Item;
  key: string;
  stamp: string;
  read(): Document;
}

/** What should be in the index. A new object means that something changed. */
export interface Contents<Item> {
  sources: Source<Item>[];
  /** Whether a stored key that is not among the sources is gone, rather than another server's. */
  isGone(key: string): boolean;
}

export interface Snapshot<Item> {
  store: Store;
  items: Item[];
  /** From a document's id to its place in `items`. */
  places: Map<number, number>;
  /** All documents in the store, other servers' too. */
  size: number;
}

export interface Pace {
  /** Waits until indexing may go on, and returns for how many milliseconds. */
  nextSlice(): Promise<number>;
  idle(): Promise<void>;
  warn(message: string): void;
}

/** With a lock that is never released, or a server that keeps undoing our work, a private index is quicker. */
const PATIENCE_MS = 2_000;

export class SearchIndex<Item> {
  #store?: Store;
  #stored?: Map<string, StoredDocument>;
  #foreignVersion = -1;
  #synced?: { contents: Contents<Item>; snapshot: Snapshot<Item> };
  #queue: Promise<unknown> = Promise.resolve();
  #hasRebuilt = false;

  /** Without a file, the index is in memory. */
  constructor(public file: string | undefined, readonly pace: Pace) {}

  /** Runs `query` on an index that holds all of `contents`. */
  use<T>(contents: Contents<Item>, query: (snapshot: Snapshot<Item>) => T): Promise<T> {
    const result = this.#queue.then(() => this.#use(contents, query));
    this.#queue = result.catch(() => {});
    return result;
  }

  async #use<T>(contents: Contents<Item>, query: (snapshot: Snapshot<Item>) => T): Promise<T> {
    let blockedSince: number | undefined;
    for (let rounds = 0;;) {
      try {
        const store = this.#open();
        const outcome = store.transaction("DEFERRED", () => {
          const work = this.#compare(store, contents);
          return work.length > 0 ? { work } : { answer: query(this.#synced!.snapshot) };
        });
        if (!outcome.work) return outcome.answer;
        if (++rounds > 5) this.#giveUpFile("another server keeps changing it");
        else await this.#apply(store, outcome.work);
      } catch (error) {
        if (!this.file) throw error;
        if (!isBusy(error)) this.#recover(error);
        else if (Date.now() - (blockedSince ??= Date.now()) > PATIENCE_MS) this.#giveUpFile("it stays locked");
        else await sleep(10);
      }
    }
  }

  #open(): Store {
    if (!this.#store && this.file) Deno.mkdirSync(dirname(this.file), { recursive: true, mode: 0o700 });
    return this.#store ??= new Store(this.file ?? ":memory:");
  }

  #reset(): void {
    attempt(() => this.#store?.close());
    this.#store = this.#stored = this.#synced = undefined;
  }

  #giveUpFile(cause: string): void {
    this.pace.warn(`The search index is kept in memory, because its file cannot be used: ${cause}`);
    this.#reset();
    this.file = undefined;
  }

  #recover(error: unknown): void {
    if (this.#hasRebuilt) return this.#giveUpFile(messageOf(error));
    this.#hasRebuilt = true;
    this.#reset();
    for (const suffix of ["", "-wal", "-shm"]) attempt(() => Deno.removeSync(this.file + suffix));
  }

  /** What is left to do: sources to put, and keys to remove. */
  #compare(store: Store, contents: Contents<Item>): (Source<Item> | string)[] {
    const version = store.foreignVersion;
    if (version !== this.#foreignVersion) this.#stored = this.#synced = undefined;
    this.#foreignVersion = version;
    if (this.#synced?.contents === contents) return [];
    const stored = this.#stored ??= store.documents;
    const places = new Map<number, number>();
    const work: (Source<Item> | string)[] = [];
    for (const source of contents.sources) {
      const document = stored.get(source.key);
      if (document?.stamp === source.stamp) places.set(document.id, places.size);
      else work.push(source);
    }
    for (const [key, { id }] of stored) if (!places.has(id) && contents.isGone(key)) work.push(key);
    if (work.length > 0) return work;
    this.#synced = {
      contents,
      snapshot: { store, items: contents.sources.map(({ item }) => item), places, size: stored.size },
    };
    return work;
  }

  async #apply(store: Store, work: (Source<Item> | string)[]): Promise<void> {
    const stored = this.#stored!;
    this.#synced = undefined;
    let progress = { at: Date.now(), version: store.foreignVersion };
    for (let done = 0; done < work.length;) {
      const deadline = await this.pace.nextSlice() + performance.now();
      try {
        store.transaction("IMMEDIATE", () => {
          do {
            const task = work[done++];
            if (typeof task === "string") (store.remove(task), stored.delete(task));
            else stored.set(task.key, { id: store.put(task.key, task.stamp, task.read), stamp: task.stamp });
          } while (done < work.length && performance.now() < deadline);
        });
        progress.at = Date.now();
      } catch (error) {
        if (!isBusy(error)) throw error;
        // While another server makes progress, it is doing our work too.
        const version = store.foreignVersion;
        if (version !== progress.version) progress = { at: Date.now(), version };
        if (Date.now() - progress.at > PATIENCE_MS) return this.#giveUpFile("it stays locked");
        await sleep(10);
      }
    }
    if (work.length > stored.size / 4) this.#compact(store);
  }

  /** Only while nothing else is wanted, and never at the cost of an answer. */
  async #compact(store: Store): Promise<void> {
    do await this.pace.idle(); while (attempt(() => store.compactSome()));
  }
}
