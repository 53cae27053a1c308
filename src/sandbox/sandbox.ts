// One worker, and typed calls into it.
import type { BirpcReturn } from "birpc";
import { codeFolder, workerModule } from "../config/program.ts";
import { isGranted } from "../config/projects.ts";
import type { LibraryConfig } from "../config/types.ts";
import type { LibraryEvents } from "../library/library.ts";
import { Refusal } from "../shared/errors.ts";
import { log } from "../shared/log.ts";
import type { Api } from "./api.ts";
import { type Grants, grantsFor, startConfined, withinOwnGrants } from "./grants.ts";
import { connect } from "./rpc.ts";
import type { WorkerCalls } from "./worker.ts";

export type RemoteLibrary = {
  [Call in keyof Api]: (...args: Parameters<Api[Call]>) => Promise<Awaited<ReturnType<Api[Call]>>>;
};

export class Sandbox {
  readonly grants: Grants;
  readonly library: RemoteLibrary;
  /** Settles once the roots are scanned. */
  readonly ready: Promise<void>;
  isDead = false;
  readonly #worker: Worker;
  readonly #rpc: BirpcReturn<WorkerCalls, LibraryEvents>;

  constructor(wanted: LibraryConfig, changed: LibraryEvents["changed"] = () => {}) {
    if (!Deno.build.standalone && !isGranted("read", codeFolder())) {
      throw new Refusal(`Deno may not read the worker's code: add ${codeFolder()} to --allow-read`);
    }
    const config = withinOwnGrants(wanted);
    this.grants = grantsFor(config);
    this.#worker = startConfined(workerModule(), this.grants);
    this.#rpc = connect<WorkerCalls, LibraryEvents>(this.#worker, {
      changed,
      warn: (message) => log("warning", message),
    });
    this.#worker.addEventListener("error", (event) => {
      event.preventDefault();
      log("error", `The worker died: ${event.message}`);
      this.stop(`The worker died (${event.message}): try again, and a new one is started`);
    });
    this.library = this.#rpc as unknown as RemoteLibrary;
    this.ready = this.#rpc.start(config, this.grants.read).catch((error) =>
      this.stop(`Cannot scan the skills: ${error.message}`)
    );
  }

  /** Calls that are still waiting fail with the reason. */
  stop(reason = "The skills were reloaded during the call: try again"): void {
    this.isDead = true;
    this.#rpc.$close(new Refusal(reason));
    this.#worker.terminate();
  }
}
