import { distance } from "fastest-levenshtein";
import { compareText, quote } from "./text.ts";

/** The few candidates that `wanted` could be a slip for, best first. */
export function nearest(wanted: string, candidates: Iterable<string>, count = 3): string[] {
  const target = wanted.toLowerCase().slice(0, 200);
  const allowed = Math.max(Math.min(2, Math.floor(target.length / 2)), Math.floor(target.length / 3));
  const close: [number, string][] = [];
  for (const candidate of candidates) {
    const folded = candidate.toLowerCase();
    const gap = Math.abs(folded.length - target.length);
    const edits = gap <= allowed ? distance(target, folded) : Infinity;
    if (edits <= allowed) close.push([edits, candidate]);
    else if (target.length > 2 && folded.includes(target)) close.push([allowed + gap, candidate]);
  }
  return close.sort((a, b) => a[0] - b[0] || compareText(a[1], b[1])).slice(0, count).map(([, name]) => name);
}

export function didYouMean(wanted: string, candidates: Iterable<string>): string {
  const close = nearest(wanted, candidates);
  return close.length > 0 ? ` Did you mean ${close.map(quote).join(", ")}?` : "";
}
