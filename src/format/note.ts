import { attempt } from "../shared/errors.ts";
import { oneLine } from "../shared/text.ts";
import { bodyOf } from "./fences.ts";
import { readFrontmatter, textField } from "./frontmatter.ts";
import { quoteYaml } from "./yaml.ts";

export const NOTE_FOLDERS = ["_notes", "notes"];

export interface Note {
  title?: string;
  createdAt?: string;
  kind?: string;
  content: string;
}

/** Local time with its offset, such as `20260106T155251+0100`. */
export function timestamp(now: Date): string {
  const offset = -now.getTimezoneOffset();
  const local = new Date(now.getTime() + offset * 60_000).toISOString().replace(/[-:]|\..*/g, "");
  const zone = Math.trunc(Math.abs(offset) / 60) * 100 + Math.abs(offset) % 60;
  return `${local}${offset < 0 ? "-" : "+"}${String(zone).padStart(4, "0")}`;
}

export function noteSlug(title: string): string {
  const slug = title.normalize("NFC").toLowerCase().replace(/[ _]/g, "-").replace(/[^\p{L}\p{N}-]/gu, "");
  // 80 characters, but never more bytes than a file name can hold.
  const { read } = new TextEncoder().encodeInto([...slug].slice(0, 80).join(""), new Uint8Array(200));
  return slug.slice(0, read).replace(/^-+|-+$/g, "") || "note";
}

export function composeNote(title: string, content: string, createdAt: string): string {
  const header = `title: ${quoteYaml(oneLine(title))}\ncreated_at: ${createdAt}\nkind: note\n`;
  return `---\n${header}---\n\n${content}${content.endsWith("\n") ? "" : "\n"}`;
}

/** Any text is a note. A header is used as far as it can be read. */
export function parseNote(text: string): Note {
  const frontmatter = attempt(() => readFrontmatter(text));
  if (!frontmatter || Object.keys(frontmatter.fields).length === 0) {
    return { content: text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n") };
  }
  return {
    title: textField(frontmatter, "title"),
    createdAt: textField(frontmatter, "created_at"),
    kind: textField(frontmatter, "kind"),
    content: bodyOf(text, frontmatter.fences),
  };
}
