import { Refusal } from "./errors.ts";
import { LIMITS } from "./limits.ts";
import { quote } from "./text.ts";

export interface PageRequest {
  limit?: number;
  cursor?: string;
}

export interface Page<Row> {
  result: Row[];
  total: number;
  next_cursor?: string;
}

/** A cursor also names the last item sent, so that a list which changes between pages skips and repeats nothing. */
export function cursorAfter(index: number, key: string): string {
  return `${index + 1}:${key}`;
}

export function startOf<Item>(items: readonly Item[], cursor: string | undefined, key: (item: Item) => string): number {
  if (!cursor) return 0;
  const parts = /^(\d+):(.*)$/s.exec(cursor);
  if (!parts) throw new Refusal(`Cannot use cursor ${quote(cursor)}: pass next_cursor from the previous page as it is`);
  const [position, lastKey] = [Number(parts[1]), parts[2]];
  if (items[position - 1] && key(items[position - 1]) === lastKey) return position;
  return items.findIndex((item) => key(item) === lastKey) + 1 || Math.max(0, position - 1);
}

/** One page of rows that fits a reply. Rows are only made for the items on the page. */
export function paginate<Item, Row>(
  items: readonly Item[],
  request: PageRequest,
  key: (item: Item) => string,
  toRow: (item: Item, index: number) => Row,
  budget: number = LIMITS.replyChars - 2_000,
): Page<Row> {
  const result: Row[] = [];
  let index = startOf(items, request.cursor, key);
  for (; index < items.length && result.length < (request.limit ?? Infinity); index++) {
    const row = toRow(items[index], index);
    budget -= JSON.stringify(row).length + 1;
    if (budget < 0 && result.length > 0) break;
    result.push(row);
  }
  const next_cursor = index < items.length ? cursorAfter(index - 1, key(items[index - 1])) : undefined;
  return { result, total: items.length, next_cursor };
}
