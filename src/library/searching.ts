import { dirname } from "node:path";
import { type Matcher, regexMatcher, substringMatcher } from "../search/exact.ts";
import { rank, type Ranking } from "../search/rank.ts";
import { excerpt, snippetMaker } from "../search/snippet.ts";
import { Refusal } from "../shared/errors.ts";
import { LIMITS } from "../shared/limits.ts";
import { type Page, type PageRequest, paginate } from "../shared/paging.ts";

import { sleep } from "../shared/time.ts";
import { bodyText, Indexer, noteTexts } from "./indexing.ts";
import type { Library } from "./library.ts";
import { skillKey, skillRow } from "./listing.ts";
import type { PlacedRoot } from "./placement.ts";
import type { Skill } from "./skill.ts";

export interface SearchRequest extends PageRequest {
  query: string;
  mode?: "ranked" | "substring" | "regex";
}

export interface SearchRow {
  name: string;
  description: string;
  path: string;
  score: number;
  snippet: string;
  disable_model_invocation?: true;
}

export interface Route {
  rank: number | null;
  /** The best of the skills that outranked it. */
  above: string[];
  isServed: boolean;
}

const RANKED_PAGE = 10;

function searchRow(skill: Skill, score: number, snippet: string): SearchRow {
  const { name, description, path, disable_model_invocation } = skillRow(skill);
  return { name, description, path, score: Number(score.toPrecision(4)), snippet, disable_model_invocation };
}

export class Searcher {
  readonly indexer: Indexer;

  constructor(readonly library: Library) {
    this.indexer = new Indexer(library);
  }

  async search(request: SearchRequest, budget?: number): Promise<Page<SearchRow>> {
    const { query, mode = "ranked" } = request;
    if (mode === "ranked") return await this.#ranked(request, budget);
    return await this.#exact(mode === "regex" ? await regexMatcher(query) : substringMatcher(query), request, budget);
  }

  /** Lazily, because most snippets come from the description. */
  *#textsOf(skill: Skill, roots: PlacedRoot[]): Generator<string> {
    yield skill.header.description;
    if (skill.header.triggers) yield skill.header.triggers;
    yield skill.header.name;
    yield bodyText(skill);
    yield* noteTexts(this.library, skill, roots);
  }

  /** Every skill that matches, best first. */
  async ranking(query: string): Promise<Ranking<Skill>> {
    const ranking = await this.indexer.query((snapshot) => rank(query, snapshot, this.indexer.headWords));
    const { ranked, scores } = ranking;
    const typed = query.trim().normalize("NFC");
    // An exact name comes first; the more exact, the later it is moved there.
    const hyphenated = (text: string): string => text.toLowerCase().replace(/[\s_]+/g, "-");
    const alike = ranked.slice(0, 100).map(({ header }) => header.name).filter((name) =>
      name.length === typed.length && hyphenated(name) === hyphenated(typed)
    );
    for (const name of [...new Set([typed, hyphenated(typed), ...alike])].reverse()) {
      for (const skill of this.library.shelf.rows(name).reverse()) {
        const [place, score] = [ranked.indexOf(skill), (scores[0] ?? 0) + 1];
        if (place >= 0) (ranked.splice(place, 1), scores.splice(place, 1));
        ranked.unshift(skill);
        scores.unshift(score);
      }
    }
    return ranking;
  }

  /** Where the first of the expected skills ranks, each given by name, folder or path. */
  async route(query: string, expected: string[]): Promise<Route> {
    const isExpected = ({ header, path }: Skill): boolean =>
      expected.some((id) => id === header.name || id === path || id === dirname(path));
    const { shelf } = this.library;
    // Identical copies share a row, and that row stands for them all.

    const skills = (await this.ranking(query)).ranked;
    const index = skills.findIndex((skill) => shelf.copiesOf(skill).some(isExpected));
    const above = skills.slice(0, index < 0 ? 3 : Math.min(index, 3)).map(({ path }) => dirname(path));
    return { rank: index + 1 || null, above, isServed: index >= 0 || shelf.all.values().some(isExpected) };
  }

  async #ranked(request: SearchRequest, budget?: number): Promise<Page<SearchRow>> {
    const { ranked, scores, words } = await this.ranking(request.query);
    const [snippetOf, roots] = [snippetMaker(words), this.library.placedRoots];
    const toRow = (skill: Skill, place: number): SearchRow =>
      searchRow(skill, scores[place], snippetOf(this.#textsOf(skill, roots)));
    return paginate(ranked, { cursor: request.cursor, limit: request.limit ?? RANKED_PAGE }, skillKey, toRow, budget);
  }

  /** Reads every skill from disk, in slices so that other calls are answered meanwhile. */
  async #exact(matcher: Matcher, request: PageRequest, budget?: number): Promise<Page<SearchRow>> {
    const roots = this.library.placedRoots;
    const firstMatch = (skill: Skill): string | undefined => {
      for (const text of this.#textsOf(skill, roots)) {
        const position = text === "" ? -1 : matcher(text);
        if (position >= 0) return excerpt(text, position);
      }
    };
    const found: Skill[] = [];
    const started = performance.now();
    let sliceEnd = started + 25;
    for (const skill of this.library.current().listed) {
      if (firstMatch(skill) !== undefined) found.push(skill);
      if (performance.now() < sliceEnd) continue;
      if (sliceEnd - started > LIMITS.regexSeconds * 1000) {
        throw new Refusal(`The search took longer than the limit of ${LIMITS.regexSeconds} s: use a simpler query`);
      }
      await sleep(0);
      sliceEnd = performance.now() + 25;
    }
    return paginate(found, request, skillKey, (skill) => searchRow(skill, 1, firstMatch(skill) ?? ""), budget);
  }
}
