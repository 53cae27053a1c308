// Deno reports nothing when a link's target is replaced, or when a link to somewhere else is made. Those are polled.
import { basename, dirname } from "node:path";
import { isSkillFileName } from "../format/spec.ts";
import { lstatOf, stampOf, statOf } from "../shared/disk.ts";
import { attempt } from "../shared/errors.ts";
import type { Skipped } from "./skill.ts";

/** Differs when a link's target is replaced or, for a file, changed. Empty when there is none. */
function identityOf(path: string): string {
  const info = statOf(path);
  return !info ? "" : info.isDirectory ? `${info.dev}:${info.ino}:${info.birthtime?.getTime()}` : stampOf(info);
}

export class PolledPaths {
  /** The root and every link, with what each led to. */
  readonly #links = new Map<string, string>();
  /** The folders that skills are put into, with their stamps. */
  readonly #containers = new Map<string, string>();

  rememberLink(path: string): void {
    this.#links.set(path, identityOf(path));
  }

  forgetLink(path: string): void {
    this.#links.delete(path);
  }

  hasMoved(link: string): boolean {
    return this.#links.get(link) !== identityOf(link);
  }

  setContainer(path: string, isContainer: boolean): void {
    if (isContainer) this.#containers.getOrInsert(path, "");
    else this.#containers.delete(path);
  }

  /** Each changed path, and whether it may be another folder now. */
  changes(): [string, boolean][] {
    const changes = this.#links.keys().filter((path) => this.hasMoved(path)).map((
      path,
    ): [string, boolean] => [path, true]).toArray();
    for (const [path, known] of this.#containers) {
      const info = statOf(path);
      const stamp = info ? stampOf(info) : "";
      if (stamp !== known) changes.push([path, false]);
      this.#containers.set(path, stamp);
    }
    return changes;
  }

  /** Links to nothing, where a skill would be. */
  get brokenLinks(): Skipped[] {
    return [...this.#links].filter(([path, identity]) => identity === "" && this.#containers.has(dirname(path)))
      .filter(([path]) => !isSkillFileName(basename(path)) && lstatOf(path))
      .map(([path]) => ({
        path,
        reason: `it links to ${attempt(() => Deno.readLinkSync(path))}, which does not exist`,
      }));
  }
}
