// What of the library goes into the search index, and when.
import { bodyOf } from "../format/fences.ts";
import type { Document } from "../search/document.ts";
import { type Contents, SearchIndex, type Snapshot, type Source } from "../search/index.ts";
import { wordsOf } from "../search/words.ts";
import { stampOf } from "../shared/disk.ts";
import { attempt } from "../shared/errors.ts";
import { keyOf } from "../shared/hash.ts";
import { LIMITS } from "../shared/limits.ts";
import { sleep } from "../shared/time.ts";
import type { Library } from "./library.ts";
import { notePaths, readNote } from "./notes.ts";
import type { PlacedRoot } from "./placement.ts";
import { cacheFile, SMALL_LIBRARY } from "./reading-cache.ts";
import { readSkillText, type Skill } from "./skill.ts";

export function bodyText(skill: Skill): string {
  return attempt(() => bodyOf(readSkillText(skill.file))) ?? "";
}

/** The newest notes, up to as much text as a SKILL.md may have. */
export function* noteTexts(library: Library, skill: Skill, roots: PlacedRoot[]): Generator<string> {
  if (!library.hasNotes(skill, roots)) return;
  const folder = library.open(skill);
  let room: number = LIMITS.skillFileBytes;
  for (const path of notePaths(folder)) {
    const { title = "", content } = readNote(folder, path);
    yield `${title}\n${content}`;
    if ((room -= content.length) < 0) return;
  }
}

const IDLE_MS = 150;

export class Indexer {
  #index?: SearchIndex<Skill>;
  #indexFile?: string;
  #contents?: { version: string; contents: Contents<Skill> };
  /** Only grows: a word that is gone is a guess that finds nothing. */
  readonly #headWords = new Set<string>();
  readonly #inHeadWords = new WeakSet<Skill>();
  #headWordsVersion = -1;
  #waiting = 0;

  constructor(readonly library: Library) {}

  /** The words of all names and descriptions. */
  readonly headWords = (): Set<string> => {
    const { version, listed } = this.library.shelf;
    if (version === this.#headWordsVersion) return this.#headWords;
    this.#headWordsVersion = version;
    for (const skill of listed.filter((skill) => !this.#inHeadWords.has(skill))) {
      this.#inHeadWords.add(skill);
      for (const word of wordsOf(`${skill.header.name} ${skill.header.description}`)) this.#headWords.add(word);
    }
    return this.#headWords;
  };

  /** Waits for the whole index. */
  async query<T>(run: (snapshot: Snapshot<Skill>) => T): Promise<T> {
    this.#waiting++;
    try {
      return await this.#use(run);
    } finally {
      this.#waiting--;
    }
  }

  /** Builds the index while no call needs the worker. */
  async prepare(): Promise<void> {
    await this.#use(() => {});
  }

  #use<T>(run: (snapshot: Snapshot<Skill>) => T): Promise<T> {
    const { version, listed } = this.library.current();
    const current = `${version} ${this.library.notesVersion}`;
    if (this.#contents?.version !== current) {
      this.#contents = { version: current, contents: this.#describe(listed) };
      this.#chooseIndex(listed);
    }
    return this.#index!.use(this.#contents.contents, run);
  }

  /** The file goes by the largest root, so that windows on different projects share the index of one big library. */
  #chooseIndex(listed: Skill[]): void {
    const [largest] = [...Map.groupBy(listed, (skill) => skill.root)].sort((a, b) => b[1].length - a[1].length);
    const { data, events } = this.library;
    const file = listed.length > SMALL_LIBRARY ? cacheFile(data.home, largest[0].source, "sqlite") : undefined;
    if (this.#index && (this.#indexFile || !file)) return;
    this.#indexFile = file;
    this.#index = new SearchIndex(file, {
      nextSlice: () => this.#nextSlice(),
      idle: () => this.#idleOr(() => false),
      warn: events.warn,
    });
  }

  async #idleOr(isUrgent: () => boolean): Promise<void> {
    await sleep(0);
    while (!isUrgent() && performance.now() - this.library.lastUsed < IDLE_MS) await sleep(20);
  }

  async #nextSlice(): Promise<number> {
    await this.#idleOr(() => this.#waiting > 0);
    return this.#waiting > 0 ? 50 : 10;
  }

  #describe(listed: Skill[]): Contents<Skill> {
    const { library } = this;
    const roots = library.placedRoots;
    const prefixes = new Map(
      library.roots.map((root) => [root, `${keyOf(root.kind === "git" ? root.why : root.source)}/`]),
    );
    const keyFor = (skill: Skill): string => prefixes.get(skill.root) + skill.path;
    const notesStamp = (skill: Skill): string => {
      const folder = library.open(skill);
      return keyOf(notePaths(folder).map((path) => attempt(() => path + stampOf(folder.locate(path)!.info))).join());
    };
    const documentOf = (skill: Skill): Document => {
      const { name, description, triggers = "" } = skill.header;
      return {
        name,
        description,
        triggers,
        body: bodyText(skill),
        notes: [...noteTexts(library, skill, roots)].join("\n"),
      };
    };
    const sources = listed.map((skill): Source<Skill> => ({
      item: skill,
      key: keyFor(skill),
      stamp: skill.reading.stamp + (library.hasNotes(skill, roots) ? notesStamp(skill) : ""),
      read: () => documentOf(skill),
    }));
    const ours = new Set(prefixes.values());
    let scanned: Set<string> | undefined;
    // Skills that we filter out or shadow may be served by another server that shares the index.
    const isGone = (key: string): boolean =>
      ours.has(key.slice(0, key.indexOf("/") + 1)) &&
      !(scanned ??= new Set(library.shelf.all.values().map(keyFor))).has(key);
    return { sources, isGone };
  }
}
