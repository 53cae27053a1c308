// Keeps a worker running on the right roots: they change with the project and with each git sync.
import { chosenProject, defaultProjects, type Projects } from "../config/projects.ts";
import { type Checkout, resolveRoots } from "../config/roots.ts";
import { hasNamedRoots, type Settings } from "../config/settings.ts";
import type { LibraryConfig } from "../config/types.ts";
import { attempt } from "../shared/errors.ts";
import { within } from "../shared/time.ts";
import { type RemoteLibrary, Sandbox } from "./sandbox.ts";

export type SessionOptions = Pick<LibraryConfig, "refresh" | "readOnly">;
export type ChangeListener = (resourcesChanged: boolean) => void;

/** How long calls in a replaced worker may take to finish. */
const RETIREMENT_MS = 60_000;

export class Session {
  readonly listeners = new Set<ChangeListener>();
  #sandbox: Sandbox;
  #config: LibraryConfig;
  #chosen?: Projects;
  #fromClient?: Projects;
  readonly #fallback: Projects;
  #checkouts: Checkout[];
  #blocker?: Promise<unknown>;
  readonly #busy = new Map<Sandbox, Set<Promise<unknown>>>();

  constructor(readonly settings: Settings, readonly options: SessionOptions, checkouts: Checkout[] = []) {
    this.#fallback = defaultProjects(settings.env);
    this.#checkouts = checkouts;
    this.#config = this.#configure();
    this.#sandbox = this.#start(this.#config);
  }

  get projects(): Projects {
    return this.#chosen ?? this.#fromClient ?? this.#fallback;
  }

  get followsProjects(): boolean {
    return !hasNamedRoots(this.settings);
  }

  get sandbox(): Sandbox {
    if (this.#sandbox.isDead) this.#adopt(this.#start(this.#config));
    return this.#sandbox;
  }

  /** Runs `work` on one worker, which is not stopped under it. */
  async use<T>(work: (library: RemoteLibrary) => Promise<T>): Promise<T> {
    if (this.#blocker) await this.#blocker;
    const { sandbox } = this;
    const busy = this.#busy.getOrInsertComputed(sandbox, () => new Set());
    const result = work(sandbox.library);
    busy.add(result);
    try {
      return await result;
    } finally {
      busy.delete(result);
    }
  }

  /** A model's choice, which stays in force. An empty list withdraws it. */
  chooseProjects(paths: string[], why: string): void {
    const chosen = paths.map((path) => chosenProject(path, this.settings.env));
    this.#chosen = chosen.length > 0 ? { paths: chosen, why } : undefined;
    this.#reconfigure();
  }

  /** Calls wait a moment for the client's answer, so that the first one already sees the project's skills. */
  askClient(roots: Promise<string[]>): void {
    const applied = roots.then((given) => {
      const paths = given.flatMap((path) => attempt(() => chosenProject(path, this.settings.env)) ?? []);
      this.#fromClient = paths.length > 0 ? { paths, why: "the client's roots" } : undefined;
      this.#reconfigure();
    });
    this.#blocker = within(2_000, applied);
  }

  /** The old copy is served until the new one is scanned. */
  async switchCheckouts(checkouts: Checkout[]): Promise<void> {
    this.#checkouts = checkouts;
    const config = this.#configure();
    const next = this.#start(config);
    await next.ready;
    if (JSON.stringify(config) !== JSON.stringify(this.#configure())) return next.stop();
    this.#config = config;
    await this.#adopt(next);
  }

  async close(): Promise<void> {
    if (!this.#sandbox.isDead) await within(2_000, this.#sandbox.library.saveCaches().catch(() => {}));
  }

  #configure(): LibraryConfig {
    const { data, include, exclude } = this.settings;
    return { ...resolveRoots(this.settings, this.projects, this.#checkouts), data, include, exclude, ...this.options };
  }

  #start(config: LibraryConfig): Sandbox {
    return new Sandbox(config, (resourcesChanged) => this.#announce(resourcesChanged));
  }

  #announce(resourcesChanged: boolean): void {
    for (const listener of this.listeners) listener(resourcesChanged);
  }

  #reconfigure(): void {
    const config = this.#configure();
    const paths = ({ roots }: LibraryConfig): string => roots.map((root) => root.path).join("\0");
    if (paths(config) === paths(this.#config)) return;
    this.#config = config;
    this.#adopt(this.#start(config));
  }

  async #adopt(next: Sandbox): Promise<void> {
    const old = this.#sandbox;
    this.#sandbox = next;
    next.ready.then(() => next.isDead || this.#announce(true));
    await within(RETIREMENT_MS, Promise.allSettled(this.#busy.get(old) ?? []));
    this.#busy.delete(old);
    old.stop();
  }
}
