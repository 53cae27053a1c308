// The worker's entry point. All that it imports runs under the narrowed permissions.
import type { LibraryConfig } from "../config/types.ts";
import { Library, type LibraryEvents } from "../library/library.ts";
import { skillFilter } from "../library/lookup.ts";
import { SMALL_LIBRARY } from "../library/reading-cache.ts";
import { lookOnlyWithin } from "../shared/disk.ts";
import { messageOf } from "../shared/errors.ts";
import { type Api, createApi } from "./api.ts";
import { connect } from "./rpc.ts";

export type WorkerCalls = Api & { start(config: LibraryConfig, readable: string[]): void };

const SAVE_INTERVAL_MS = 30_000;
let started: Promise<{ library: Library; api: Api }>;

async function start(config: LibraryConfig, readable: string[]): Promise<{ library: Library; api: Api }> {
  lookOnlyWithin(readable);
  const library = new Library(config, await skillFilter(config), events);
  const api = createApi(library);
  if (config.refresh !== "once" && library.shelf.all.size > SMALL_LIBRARY) {
    setTimeout(() => {
      library.saveCaches();
      api.prepareIndex().catch((error) => events.warn(`Cannot build the search index: ${messageOf(error)}`));
    }, 300);
    setInterval(() => library.saveCaches(), SAVE_INTERVAL_MS);
  }
  return { library, api };
}

const calls = new Proxy({}, {
  get: (_, method: keyof WorkerCalls) => async (...args: unknown[]) => {
    if (method === "start") return void await (started = start(...args as Parameters<typeof start>));
    const { library, api } = await started;
    library.lastUsed = performance.now();
    return await (api[method] as (...args: unknown[]) => unknown)(...args);
  },
});

const events = connect<LibraryEvents, object>(self as unknown as Worker, calls, ["changed", "warn"]);
