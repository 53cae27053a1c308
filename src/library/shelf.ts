// Which skill a name means. A change costs only as much as that name's namesakes.
import { basename } from "node:path";
import type { Root } from "../config/types.ts";
import { attempt } from "../shared/errors.ts";
import { digest } from "../shared/hash.ts";
import { compareText } from "../shared/text.ts";
import { readSkillBytes, type Skill } from "./skill.ts";

class Groups {
  readonly #groups = new Map<string, Skill[]>();

  constructor(readonly order: (a: Skill, b: Skill) => number) {}

  get(key: string): Skill[] {
    return this.#groups.get(key) ?? [];
  }

  keys(): string[] {
    return [...this.#groups.keys()];
  }

  add(key: string, skill: Skill): void {
    const group = this.#groups.get(key);
    if (!group) return void this.#groups.set(key, [skill]);
    group.splice(group.findLastIndex((other) => this.order(other, skill) <= 0) + 1, 0, skill);
  }

  remove(key: string, skill: Skill): void {
    const group = this.get(key).filter((other) => other !== skill);
    if (group.length > 0) this.#groups.set(key, group);
    else this.#groups.delete(key);
  }
}

const FEW_CHANGES = 50;

/** Skills in order of name. After a change, only the names that it touched are looked at again. */
class SortedView {
  readonly stale = new Set<string>();
  #skills: Skill[] = [];

  constructor(readonly skillsNamed: (name: string) => Skill[]) {}

  /** A new array after each change, so that one in use stays as it was. */
  get skills(): Skill[] {
    if (this.stale.size > FEW_CHANGES) {
      const fresh = [...this.stale].sort().flatMap((name) => this.skillsNamed(name));
      const kept = this.#skills.filter(({ header }) => !this.stale.has(header.name));
      this.#skills = kept.length === 0
        ? fresh
        : kept.concat(fresh).sort((a, b) => compareText(a.header.name, b.header.name));
    } else for (const name of this.stale) this.#replace(name);
    this.stale.clear();
    return this.#skills;
  }

  #replace(name: string): void {
    let [start, end] = [0, this.#skills.length];
    while (start < end) {
      const middle = (start + end) >>> 1;
      if (this.#skills[middle].header.name < name) start = middle + 1;
      else end = middle;
    }
    while (this.#skills[end]?.header.name === name) end++;
    this.#skills = this.#skills.slice(0, start).concat(this.skillsNamed(name), this.#skills.slice(end));
  }
}

export class Shelf {
  /** Grows with every change. */
  version = 0;
  readonly all = new Set<Skill>();
  readonly #byName: Groups;
  readonly #byReal: Groups;
  readonly #preferred = new SortedView((name) => this.named(name).slice(0, 1));
  readonly #listed = new SortedView((name) => this.rows(name));

  constructor(
    readonly roots: Root[],
    readonly isAllowed: (skill: Skill) => boolean,
    readonly onDigest: (skill: Skill) => void,
  ) {
    const misnamed = (skill: Skill): number => Number(basename(skill.dir) !== skill.header.name);
    const depth = (skill: Skill): number => skill.path.split("/").length;
    const order = (a: Skill, b: Skill): number =>
      roots.indexOf(a.root) - roots.indexOf(b.root) || misnamed(a) - misnamed(b) || depth(a) - depth(b) ||
      compareText(a.path, b.path);
    this.#byName = new Groups(order);
    this.#byReal = new Groups(order);
  }

  add(skill: Skill): void {
    this.all.add(skill);
    if (!this.isAllowed(skill)) return;
    this.#byName.add(skill.header.name, skill);
    this.#byReal.add(skill.real, skill);
    this.#changed(skill);
  }

  remove(skill: Skill): void {
    this.all.delete(skill);
    this.#byName.remove(skill.header.name, skill);
    this.#byReal.remove(skill.real, skill);
    this.#changed(skill);
  }

  #changed(skill: Skill): void {
    this.version++;
    for (const { header } of [skill, ...this.#byReal.get(skill.real)]) {
      this.#preferred.stale.add(header.name);
      this.#listed.stale.add(header.name);
    }
  }

  get names(): string[] {
    return this.#byName.keys();
  }

  /** Two paths to one folder are one skill. */
  #distinct(name: string): Skill[] {
    return this.#byName.get(name).filter((skill) => this.#byReal.get(skill.real)[0] === skill);
  }

  /** The folders of this name in the earliest root that has one, the preferred first. */
  named(name: string): Skill[] {
    const skills = this.#distinct(name);
    return skills.filter((skill) => skill.root === skills[0].root);
  }

  #digestOf(skill: Skill): string {
    if (!skill.reading.digest) {
      skill.reading.digest = attempt(() => digest([readSkillBytes(skill.file)]).slice(0, 32));
      this.onDigest(skill);
    }
    return skill.reading.digest ?? skill.file;
  }

  /** The same, grouped by the content of SKILL.md. */
  #versions(name: string): Skill[][] {
    const skills = this.named(name);
    if (skills.length === 1) return [skills];
    const sameSize = Map.groupBy(skills, (skill) => skill.reading.size);
    const contentOf = (skill: Skill): string | number =>
      sameSize.get(skill.reading.size)!.length > 1 ? this.#digestOf(skill) : skill.reading.size;
    return [...Map.groupBy(skills, contentOf).values()];
  }

  /** Identical copies share a row. */
  rows(name: string): Skill[] {
    return this.#versions(name).map(([first]) => first);
  }

  copiesOf(skill: Skill): Skill[] {
    return this.#versions(skill.header.name).find((copies) => copies.includes(skill)) ?? [skill];
  }

  /** The one skill that each name loads, by name. */
  get preferred(): Skill[] {
    return this.#preferred.skills;
  }

  /** Every row of the list, by name. */
  get listed(): Skill[] {
    return this.#listed.skills;
  }

  get shadowed(): { skill: Skill; by: Skill }[] {
    return this.names.filter((name) => this.#byName.get(name).length > 1).sort().flatMap((name) => {
      const [first, ...rest] = this.#distinct(name);
      return rest.filter((skill) => skill.root !== first.root).map((skill) => ({ skill, by: first }));
    });
  }
}
