import type { Skill } from "./skill.ts";

const GATHER_MS = 80;

/** Gathers changes into one announcement. What goes and comes back, as in a save by rename, cancels out. */
export class News {
  listener?: (resourcesChanged: boolean) => void;
  readonly #balance = new Map<string, number>();
  #isPending = false;

  skill({ file, header }: Skill, change: 1 | -1): void {
    if (this.listener) this.#count(`${file}\0${header.name}\0${header.description}`, change);
  }

  files(path: string, before: string | undefined, after: string | undefined): void {
    if (this.listener && before) this.#count(`${path}\0${before}`, -1);
    if (this.listener && after) this.#count(`${path}\0${after}`, 1);
  }

  #count(fact: string, change: number): void {
    this.#balance.set(fact, (this.#balance.get(fact) ?? 0) + change);
    if (this.#isPending) return;
    this.#isPending = true;
    setTimeout(() => {
      this.listener?.(this.#balance.values().some((balance) => balance !== 0));
      this.#balance.clear();
      this.#isPending = false;
    }, GATHER_MS);
  }
}
