// Skills as MCP resources and as entries of the skills extension. Both are byte-exact.
import { basename } from "node:path";
import { portableFrontmatter } from "../format/portable.ts";
import { SKILL_FILE } from "../format/spec.ts";
import type { Mapping } from "../format/yaml.ts";
import { chunksOf, stampOf } from "../shared/disk.ts";
import { attempt, Refusal } from "../shared/errors.ts";
import { digest } from "../shared/hash.ts";
import { formatBytes, LIMITS, MIB } from "../shared/limits.ts";
import { cursorAfter, paginate, startOf } from "../shared/paging.ts";
import { decodeText, quote, shorten } from "../shared/text.ts";
import { listFolder, mimeTypeOf, walk } from "./files.ts";
import type { Located, SkillFolder } from "./guard.ts";
import type { Library } from "./library.ts";
import { skillKey } from "./listing.ts";
import { candidates } from "./lookup.ts";
import { readSkillText, type Skill } from "./skill.ts";
import { resolveUri, uriOf } from "./uris.ts";

export interface Resource {
  uri: string;
  name: string;
  description?: string;
  mimeType?: string;
}

export type ResourceContent = { uri: string; mimeType: string } & ({ text: string } | { blob: string });

export interface SkillEntry {
  uri: string;
  frontmatter: Mapping;
  resources: { uri: string; digest: string; size: number }[];
}

/** Clients walk every page, and the official one gives up after 64. So pages grow with the library. */
const MOST_PAGES = 40;
const PAGE_ITEMS = 500;
const PAGE_CHARS = 2 * MIB;
const MAX_ENTRY_FILES = 10_000;
const MAX_COMPLETIONS = 100;

export class Resources {
  readonly #digests = new Map<string, { stamp: string; digest: string }>();

  constructor(readonly library: Library) {}

  #resource(folder: SkillFolder, path: string, name: string): Resource {
    const uri = uriOf(this.library, folder, path);
    if (path !== folder.fileName) return { uri, name, mimeType: mimeTypeOf(path) };
    return {
      uri,
      name: folder.name,
      description: shorten(folder.skill.header.description, 1024),
      mimeType: "text/markdown",
    };
  }

  /** A page of whole skills' items. */
  #page<Item>(cursor: string | undefined, itemsOf: (skill: Skill) => Item[]): { items: Item[]; nextCursor?: string } {
    const skills = this.library.current().listed;
    const items: Item[] = [];
    const start = startOf(skills, cursor, skillKey);
    const end = Math.min(skills.length, start + Math.max(PAGE_ITEMS, skills.length / MOST_PAGES));
    let index = start;
    for (let size = 0; index < end && size < PAGE_CHARS; index++) {
      const more = itemsOf(skills[index]);
      size += JSON.stringify(more).length;
      for (const item of more) items.push(item);
    }
    return {
      items,
      nextCursor: index < skills.length ? cursorAfter(index - 1, skillKey(skills[index - 1])) : undefined,
    };
  }

  list(cursor?: string): { resources: Resource[]; nextCursor?: string } {
    const { items, nextCursor } = this.#page(cursor, (skill) => {
      const folder = this.library.open(skill);
      return walk(folder).take(3 * MAX_ENTRY_FILES).map((path) =>
        this.#resource(folder, path, `${folder.name}/${path}`)
      ).toArray();
    });
    return { resources: items, nextCursor };
  }

  async #locate(uri: string): Promise<Located> {
    const { folder, path } = await resolveUri(this.library, uri);
    const located = folder.locate(path);
    if (!located) throw new Refusal(`There is no file at ${quote(uri)}`);
    return located;
  }

  async read(uri: string): Promise<ResourceContent> {
    const { path, file, info } = await this.#locate(uri);
    if (info.size > LIMITS.resourceBytes) {
      throw new Refusal(
        `${quote(uri)} is over the limit of ${
          formatBytes(LIMITS.resourceBytes)
        }: read it in pages with skill_read_asset`,
      );
    }
    const bytes = Deno.readFileSync(file);
    const text = decodeText(bytes);
    const fitsAsText = text !== undefined && (bytes.length < MIB || JSON.stringify(text).length < 1.3 * bytes.length);
    const mimeType = mimeTypeOf(path) ?? (text === undefined ? "application/octet-stream" : "text/plain");
    return fitsAsText ? { uri, mimeType, text } : { uri, mimeType, blob: bytes.toBase64() };
  }

  /** Changes when the file does. */
  async stamp(uri: string): Promise<string> {
    const { info } = await this.#locate(uri);
    return stampOf(info).split(":", 4).join();
  }

  async readDirectory(uri: string, cursor?: string): Promise<{ resources: Resource[]; nextCursor?: string }> {
    const { folder, path } = await resolveUri(this.library, uri);
    const listing = listFolder(folder, path);
    if (!listing) throw new Refusal(`There is no folder at ${quote(uri)}`);
    const folders = new Set(listing.folders);
    const { result, next_cursor } = paginate([...listing.files, ...folders], { cursor }, String, (inner) => {
      const resource = this.#resource(folder, inner, basename(inner));
      return {
        ...resource,
        mimeType: folders.has(inner) ? "inode/directory" : resource.mimeType ?? "application/octet-stream",
      };
    }, PAGE_CHARS);
    return { resources: result, nextCursor: next_cursor };
  }

  /** Skill names or, given a skill, its files' paths. */
  complete(name: string | undefined, prefix: string): { values: string[]; total: number } {
    const all = name === undefined
      ? this.library.current().preferred.map((skill) => skill.header.name)
      : candidates(this.library, name).slice(0, 1).flatMap((skill) => [...walk(this.library.open(skill))]);
    const values = all.filter((value) => value.startsWith(prefix));
    return { values: values.slice(0, MAX_COMPLETIONS), total: values.length };
  }

  #digestOf({ file, info }: Located): string {
    const stamp = stampOf(info);
    if (this.#digests.get(file)?.stamp !== stamp) {
      this.#digests.set(file, { stamp, digest: `sha256:${digest(chunksOf(file))}` });
    }
    return this.#digests.get(file)!.digest;
  }

  #entry(folder: SkillFolder): SkillEntry | undefined {
    if (folder.fileName !== SKILL_FILE) return undefined;
    // The address ends in the skill's name, so to a host the folder always matches.
    const frontmatter = attempt(() => portableFrontmatter(readSkillText(folder.skill.file), folder.name));
    if (!frontmatter) return undefined;
    const files = walk(folder).take(MAX_ENTRY_FILES + 1).toArray().flatMap((path) =>
      attempt(() => folder.locate(path)) ?? []
    );
    if (files.length > MAX_ENTRY_FILES || files.some(({ info }) => info.size > LIMITS.resourceBytes)) return undefined;
    const resources = attempt(() =>
      files.map((file) => ({
        uri: uriOf(this.library, folder, file.path),
        digest: this.#digestOf(file),
        size: file.info.size,
      }))
    );
    const uri = uriOf(this.library, folder, SKILL_FILE);
    return resources?.some((resource) => resource.uri === uri) ? { uri, frontmatter, resources } : undefined;
  }

  listEntries(cursor?: string): { skills: SkillEntry[]; nextCursor?: string } {
    const { items, nextCursor } = this.#page(cursor, (skill) => {
      const entry = this.#entry(this.library.open(skill));
      return entry ? [entry] : [];
    });
    return { skills: items, nextCursor };
  }

  async getEntry(uri: string): Promise<SkillEntry> {
    const { folder, path } = await resolveUri(this.library, uri);
    const entry = path === SKILL_FILE ? this.#entry(folder) : undefined;
    if (entry?.uri === uri) return entry;
    throw new Refusal(
      `${quote(uri)} is not the SKILL.md of a skill that hosts accept: see skill_validate, or use skill_get_detail`,
    );
  }
}
