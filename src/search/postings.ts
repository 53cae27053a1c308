import type { Snapshot } from "./index.ts";

/** The documents that match one expression. A place of -1 is another server's document. */
export interface Postings {
  places: Int32Array;
  scores: Float32Array;
}

const MAX_KEPT_MATCHES = 300_000;
/** Rarer expressions are quick to look up, and seldom come again. */
const MIN_KEPT_MATCHES = 100;

const kept = new WeakMap<object, { byExpression: Map<string, Postings>; matches: number }>();
/** Reused, to spare the garbage collector. */
const found = { places: [] as number[], scores: [] as number[] };

/** Common words are most of a query's cost and recur in most queries, so their matches are kept until the index changes. */
export function postingsOf(snapshot: Snapshot<unknown>, expression: string): Postings {
  const cache = kept.getOrInsertComputed(snapshot, () => ({ byExpression: new Map(), matches: 0 }));
  const known = cache.byExpression.get(expression);
  if (known) return known;
  let count = 0;
  snapshot.store.score(expression, (id, score) => {
    found.places[count] = snapshot.places.get(id) ?? -1;
    found.scores[count++] = score;
  });
  const postings = { places: new Int32Array(count), scores: new Float32Array(count) };
  for (let hit = 0; hit < count; hit++) {
    postings.places[hit] = found.places[hit];
    postings.scores[hit] = found.scores[hit];
  }
  if (count < MIN_KEPT_MATCHES) return postings;
  if ((cache.matches += count) > MAX_KEPT_MATCHES) kept.delete(snapshot);
  cache.byExpression.set(expression, postings);
  return postings;
}
