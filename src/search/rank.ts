// BM25 over weighted fields, plus credit for neighbours in the query that stand close together in a skill.
import { distance } from "fastest-levenshtein";
import type { Snapshot } from "./index.ts";
import { postingsOf } from "./postings.ts";
import type { Store } from "./store.ts";
import { isUnspaced, stemOf, STOP_WORDS, wordsOf } from "./words.ts";

const MAX_TERMS = 40;
const MAX_WORDS = 600;
const NEAR_WEIGHT = 0.3;
const NEAR_DISTANCE = 3;
/** In a query this short, each word may be unfinished; in one twice as long, mistyped. */
const FEW_WORDS = 4;
const GUESS_WEIGHT = 0.8;
const COMPLETION_WEIGHT = 0.3;

interface Term {
  word: string;
  weight: number;
  documents: number;
}

export interface Ranking<Item> {
  /** Those that match, best first. */
  ranked: Item[];
  scores: number[];
  /** The words that were looked for, most telling first, with guesses in place of unknown ones. */
  words: string[];
}

/** Words hold only letters and digits, so the quotes make them plain text to the engine. */
function phrase(word: string): string {
  return word.length === 1 && isUnspaced(word) ? `"${word}"*` : `"${word}"`;
}

function rarity(documents: number, size: number): number {
  return Math.log(1 + (size - documents + 0.5) / (documents + 0.5));
}

/** FTS5's own factor, which we divide out: it is next to nothing for a word in half the skills of a small library. */
function engineRarity(documents: number, size: number): number {
  const value = Math.log((size - documents + 0.5) / (documents + 0.5));
  return value > 0 ? value : 1e-6;
}

function closest(word: string, candidates: Iterable<string>): string[] {
  let best = word.length >= 8 ? 2 : 1;
  let found: string[] = [];
  const letters = (text: string): string => [...text].sort().join("");
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) > best) continue;
    let edits = distance(word, candidate);
    // Two swapped letters are one slip.
    if (edits === 2 && letters(word) === letters(candidate)) edits = 1;
    if (edits < best) [best, found] = [edits, []];
    if (edits === best) found.push(candidate);
  }
  return found.slice(0, 3);
}

function completions(word: string, candidates: Iterable<string>): string[] {
  const longer = Iterator.from(candidates).filter((other) => other.startsWith(word) && stemOf(other) !== stemOf(word));
  return longer.toArray().sort((a, b) => a.length - b.length).slice(0, 4);
}

/** The engine stems whatever it is asked for, and a stem's own stem can be shorter still. */
function wordFor(stem: string): string {
  return [stem, `${stem}e`, `${stem}al`].find((word) => stemOf(word) === stem) ?? stem;
}

/** What an unknown word may stand for: first among names and descriptions, then in all the text. */
function guesses(word: string, store: Store, headWords: Set<string>): string[] {
  if (isUnspaced(word) || !/^\p{L}{2}/u.test(word)) return [];
  const among = (candidates: Iterable<string>, form: string): string[] => {
    const completed = completions(word, candidates);
    return completed.length > 0 || word.length < 4 ? completed : closest(form, candidates);
  };
  const likely = among(headWords, word);
  if (likely.length > 0) return likely;
  const stems = store.stemsStartingWith(word.slice(0, 2));
  // An unfinished word can be longer than its stem.
  const passed = stems.findLast((stem) => stem.length >= Math.max(6, word.length - 5) && word.startsWith(stem));
  return (passed ? [passed] : among(stems, stemOf(word))).map(wordFor);
}

function termsOf(words: string[], snapshot: Snapshot<unknown>, headWords: () => Set<string>): Term[] {
  const { store, size, items } = snapshot;
  // A word that only another server's skills have is as unknown as one that none has.
  const isKnown = ({ word, documents }: Term): boolean =>
    documents > size - items.length ||
    (documents > 0 && postingsOf(snapshot, phrase(word)).places.some((place) => place >= 0));
  const terms = new Map<string, Term>();
  const add = (word: string, weight: number): Term =>
    terms.getOrInsertComputed(stemOf(word), () => ({ word, weight, documents: store.count(phrase(word)) }));
  const groups = [...Map.groupBy(words, stemOf).values()].slice(0, MAX_WORDS);
  for (const term of groups.map((group) => add(group[0], Math.sqrt(group.length)))) {
    const { word, documents } = term;
    if (groups.length <= 2 * FEW_WORDS && !isKnown(term)) {
      for (const guess of guesses(word, store, headWords())) add(guess, GUESS_WEIGHT);
    } else if (documents > 0 && groups.length <= FEW_WORDS && word.length >= 3 && word === words.at(-1)) {
      // A word that no name or description has may be the start of one that they do have.
      if (!headWords().has(word)) completions(word, headWords()).forEach((longer) => add(longer, COMPLETION_WEIGHT));
    }
  }
  return [...terms.values()].filter((term) => term.documents > 0);
}

export function rank<Item>(query: string, snapshot: Snapshot<Item>, headWords: () => Set<string>): Ranking<Item> {
  const { items, size } = snapshot;
  const allWords = wordsOf(query).filter((word) => word.length <= 100);
  const content = allWords.filter((word) => !STOP_WORDS.has(word));
  const words = content.length > 0 ? content : allWords;
  const importance = (term: Term): number => term.weight * rarity(term.documents, size);
  const terms = termsOf(words, snapshot, headWords).sort((a, b) => importance(b) - importance(a));
  const totals = new Float32Array(items.length);
  const credit = (expression: string, weight: number, parts: Term[]): void => {
    const { places, scores } = postingsOf(snapshot, expression);
    const engine = parts.reduce((sum, term) => sum + engineRarity(term.documents, size), 0);
    const factor = weight * rarity(places.length, size) / engine;
    for (let hit = 0; hit < places.length; hit++) if (places[hit] >= 0) totals[places[hit]] += scores[hit] * factor;
  };

  // Words that most of a large library has cost the most and tell the least.
  const isTelling = (term: Term, index: number): boolean => index < 3 || term.documents < Math.max(100, size / 2);
  const chosen = terms.filter(isTelling).slice(0, MAX_TERMS);
  for (const term of chosen) credit(phrase(term.word), term.weight, [term]);

  const byStem = new Map(terms.map((term) => [stemOf(term.word), term]));
  const pairs = new Map<string, Term[]>();
  for (let index = 1; index < words.length; index++) {
    const [first, second] = [byStem.get(stemOf(words[index - 1])), byStem.get(stemOf(words[index]))];
    if (!first || !second || first === second || !(chosen.includes(first) || chosen.includes(second))) continue;
    pairs.set(`NEAR(${[phrase(first.word), phrase(second.word)].sort().join(" ")}, ${NEAR_DISTANCE})`, [first, second]);
  }
  const pairImportance = ([, [first, second]]: [string, Term[]]): number => importance(first) + importance(second);
  for (
    const [expression, parts] of [...pairs].sort((a, b) => pairImportance(b) - pairImportance(a)).slice(0, MAX_TERMS)
  ) {
    credit(expression, NEAR_WEIGHT, parts);
  }

  const order: number[] = [];
  totals.forEach((total, place) => total > 0 && order.push(place));
  order.sort((a, b) => totals[b] - totals[a]);
  return {
    ranked: order.map((place) => items[place]),
    scores: order.map((place) => totals[place]),
    words: chosen.map((term) => term.word),
  };
}
