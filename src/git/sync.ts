import type { Checkout } from "../config/roots.ts";
import type { Settings } from "../config/settings.ts";
import { messageOf } from "../shared/errors.ts";
import { log } from "../shared/log.ts";
import { sleep } from "../shared/time.ts";
import { Mirror, type SyncState } from "./mirror.ts";

export interface SyncOptions {
  intervalSeconds: number;
  timeoutSeconds: number;
}

/** How often a server looks whether any process has brought in a new copy. */
const FOLLOW_MS = 250;

export class GitSources {
  readonly #mirrors: Mirror[];

  constructor(settings: Settings, readonly options: SyncOptions) {
    this.#mirrors = settings.git.map((source) => new Mirror(source, settings.data.home));
  }

  get states(): SyncState[] {
    return this.#mirrors.map((mirror) => mirror.state);
  }

  hold(): Checkout[] {
    return this.#mirrors.flatMap((mirror) => mirror.hold() ?? []);
  }

  async sync(only: (state: SyncState) => boolean = () => true): Promise<void> {
    const mirrors = this.#mirrors.filter((mirror) => only(mirror.state));
    await Promise.all(mirrors.map((mirror) => mirror.sync(this.options.timeoutSeconds)));
  }

  /** Syncs now and at every interval, and hands each new set of copies to `serve`. */
  keepCurrent(serving: Checkout[], serve: (checkouts: Checkout[]) => Promise<void>): void {
    for (const mirror of this.#mirrors) this.#keepSyncing(mirror);
    if (this.#mirrors.length > 0) this.#follow(JSON.stringify(serving), serve);
  }

  async #keepSyncing(mirror: Mirror): Promise<void> {
    for (;;) {
      await mirror.sync(this.options.timeoutSeconds);
      const { source, error } = mirror.state;
      if (error) log("warning", `Cannot sync ${source}: ${error}`);
      if (this.options.intervalSeconds === 0) return;
      await sleep(this.options.intervalSeconds * 1000);
    }
  }

  async #follow(serving: string, serve: (checkouts: Checkout[]) => Promise<void>): Promise<void> {
    for (;;) {
      await sleep(FOLLOW_MS);
      const checkouts = this.hold();
      if (JSON.stringify(checkouts) === serving) continue;
      serving = JSON.stringify(checkouts);
      await serve(checkouts).catch((error) => log("error", `Cannot serve the new copy: ${messageOf(error)}`));
      for (const mirror of this.#mirrors) mirror.releaseOld();
    }
  }
}
