// One git source's folder: a checkout for each commit in use, and a state file that names the current one.
import { basename, join } from "node:path";
import type { Checkout } from "../config/roots.ts";
import { removeTree, writeAtomic } from "../shared/atomic.ts";
import { entriesOf, statOf } from "../shared/disk.ts";
import { attempt, messageOf } from "../shared/errors.ts";
import { keyOf } from "../shared/hash.ts";
import { openLockFile, waitForLock } from "../shared/lock.ts";
import { toFileName } from "../shared/paths.ts";
import type { GitSource } from "./source.ts";

interface Stored {
  commit?: string;
  remote?: string;
  synced_at?: string;
}

export interface SyncState {
  source: string;
  state: "syncing" | "ok" | "failed" | "not synced";
  commit: string | null;
  synced_at: string | null;
  error?: string;
  warning?: string;
}

export class Mirror {
  readonly #folder: string;
  /** Shared locks on the checkouts that this process serves, oldest first. They keep other servers from deleting them. */
  readonly #held = new Map<string, Deno.FsFile | undefined>();
  #isSyncing = false;
  #failure?: string;

  constructor(readonly source: GitSource, dataHome: string) {
    this.#folder = join(dataHome, "git", keyOf(source.label));
  }

  /** Named as the repository, because a repository may itself be a skill. */
  #workTree(parent: string): string {
    return join(parent, toFileName(basename(this.source.url).replace(/\.git$/, "")));
  }

  #read(): Stored & { error?: string } {
    const stored = attempt(() => JSON.parse(Deno.readTextFileSync(join(this.#folder, "state.json")))) ?? {};
    return /^[\da-f]+$/.test(stored.commit) && statOf(this.#workTree(join(this.#folder, stored.commit)))
      ? stored
      : { error: stored.error };
  }

  #write(state: Stored & { error?: string }): void {
    writeAtomic(join(this.#folder, "state.json"), JSON.stringify(state));
  }

  get state(): SyncState {
    const { commit = null, synced_at = null, error = this.#failure } = this.#read();
    const state = this.#isSyncing ? "syncing" : error ? "failed" : commit ? "ok" : "not synced";
    const hasSubmodules = commit && statOf(join(this.#workTree(join(this.#folder, commit)), ".gitmodules"));
    const warning = hasSubmodules ? "submodules are not fetched: give each as a source of its own" : undefined;
    return { source: this.source.label, state, commit, synced_at, error, warning };
  }

  /** The last good copy, which stays on disk until `releaseOld`. */
  hold(): Checkout | undefined {
    const { commit } = this.#read();
    if (!commit) return undefined;
    const lock = this.#held.get(commit) ?? attempt(() => {
      const file = openLockFile(join(this.#folder, `${commit}.lock`));
      file.lockSync(false);
      return file;
    });
    this.#held.delete(commit);
    this.#held.set(commit, lock);
    const path = this.#workTree(join(this.#folder, commit));
    return statOf(path) ? { path, url: this.source.url, label: this.source.label } : this.hold();
  }

  /** The copy before the current one is kept too: a script or an agent may still be working in it. */
  releaseOld(): void {
    for (const [commit, lock] of [...this.#held].slice(0, -2)) {
      lock?.close();
      this.#held.delete(commit);
    }
  }

  /** Never throws: a failure keeps the old copy and shows in `state`. */
  async sync(seconds: number): Promise<void> {
    this.#isSyncing = true;
    try {
      using lock = openLockFile(join(this.#folder, "sync.lock"));
      await waitForLock(lock, "syncing this source", seconds + 5);
      this.#removeUnused();
      this.#write(await this.#update(seconds).catch((error) => ({ ...this.#read(), error: messageOf(error) })));
      this.#failure = undefined;
    } catch (error) {
      this.#failure = messageOf(error);
    } finally {
      this.#isSyncing = false;
    }
  }

  async #update(seconds: number): Promise<Stored> {
    const fetcher = new (await import("./fetch.ts")).Fetcher(this.source, this.#folder, seconds);
    const remote = await fetcher.remoteState();
    const stored = this.#read();
    const synced_at = new Date().toISOString();
    if (stored.commit && stored.remote === remote) return { commit: stored.commit, remote, synced_at };
    const scratch = Deno.makeTempDirSync({ dir: this.#folder, prefix: "scratch-" });
    try {
      const commit = await fetcher.fetchInto(scratch, this.#workTree(join(scratch, "checkout")), remote);
      const checkout = join(this.#folder, commit);
      if (!statOf(this.#workTree(checkout))) {
        removeTree(checkout);
        Deno.renameSync(join(scratch, "checkout"), checkout);
      }
      return { commit, remote, synced_at };
    } finally {
      removeTree(scratch);
    }
  }

  #removeUnused(): void {
    const { commit } = this.#read();
    for (const { name } of entriesOf(this.#folder).filter((entry) => entry.isDirectory && entry.name !== commit)) {
      const [path, lockPath] = [join(this.#folder, name), join(this.#folder, `${name}.lock`)];
      using lock = openLockFile(lockPath);
      if (!lock.tryLockSync(true)) continue;
      // Renamed first, so that a crash cannot leave half a checkout under a commit's name.
      const doomed = join(this.#folder, `scratch-${crypto.randomUUID()}`);
      attempt(() => Deno.renameSync(path, doomed));
      removeTree(doomed);
      removeTree(lockPath);
    }
  }
}
