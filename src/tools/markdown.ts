import type { Page } from "../shared/paging.ts";
import { oneLine } from "../shared/text.ts";

export function markdownList<Row>(title: string, page: Page<Row>, item: (row: Row) => string): string {
  const lines = page.result.map((row) => `- ${oneLine(item(row))}`);
  const more = page.next_cursor ? ["", `More: call again with cursor ${JSON.stringify(page.next_cursor)}`] : [];
  return [`# ${title} (${page.result.length} of ${page.total})`, "", ...lines, ...more].join("\n");
}
