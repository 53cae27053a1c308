import { spellOut } from "./words.ts";

/** A skill's text, as the search sees it. */
export interface Document {
  name: string;
  description: string;
  triggers: string;
  body: string;
  notes: string;
}

export const COLUMNS = ["name", "description", "triggers", "headings", "prose", "code", "notes"] as const;

/** One text for each of COLUMNS. */
export function columnsOf({ name, description, triggers, body, notes }: Document): string[] {
  const parts = body.split(/^[ \t]*(?:```|~~~).*$/m);
  const prose = parts.filter((_, index) => index % 2 === 0).join("\n");
  const code = parts.filter((_, index) => index % 2 === 1).join("\n");
  const headings = prose.match(/^#{1,6} .*/gm)?.join("\n") ?? "";
  return [name, description, triggers, headings, prose, code, notes].map(spellOut);
}
