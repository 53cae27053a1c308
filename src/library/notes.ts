import { basename } from "node:path";
import { type Note, NOTE_FOLDERS, parseNote } from "../format/note.ts";
import { attempt } from "../shared/errors.ts";
import { LIMITS } from "../shared/limits.ts";
import { type Page, type PageRequest, paginate } from "../shared/paging.ts";
import { compareText, decodeText } from "../shared/text.ts";
import { walk } from "./files.ts";
import type { SkillFolder } from "./guard.ts";

/** Newest first, as far as names tell: they start with their time, and end with a number after a clash. */
export function notePaths(folder: SkillFolder): string[] {
  const paths = NOTE_FOLDERS.flatMap((name) => [...walk(folder, name)]).filter((path) => !path.includes("/."));
  const sortKey = (path: string): string => basename(path, ".md").replace(/^(?=\D)/, "0");
  return paths.map((path) => [sortKey(path), path]).sort((a, b) => compareText(b[0], a[0])).map(([, path]) => path);
}

export function readNote(folder: SkillFolder, path: string): Note & { size: number } {
  const located = attempt(() => folder.locate(path));
  const size = located?.info.size ?? 0;
  const text = located && size <= LIMITS.writeBytes
    ? attempt(() => decodeText(Deno.readFileSync(located.file)))
    : undefined;
  const note = text === undefined
    ? { content: "(Not shown: this file is not UTF-8 text, or is too large.)" }
    : parseNote(text);
  return { ...note, size };
}

/** The text that follows the instructions, one note at a time, so that only those on the page are read. */
export function* noteSections(folder: SkillFolder, paths: string[]): Generator<string> {
  if (paths.length > 0) yield "\n\n# Notes\n";
  for (const path of paths) {
    const { title, content } = readNote(folder, path);
    yield `\n## Note: ${path}\n\n${title ? `**${title}**\n\n` : ""}${content.trim()}\n`;
  }
}

export interface NoteRow {
  path: string;
  size: number;
  title: string | null;
  created_at: string | null;
  kind: string | null;
}

export function listNotes(folder: SkillFolder, request: PageRequest): Page<NoteRow> {
  return paginate(notePaths(folder), request, (path) => path, (path) => {
    const { size, title, createdAt, kind } = readNote(folder, path);
    return { path, size, title: title ?? null, created_at: createdAt ?? null, kind: kind ?? null };
  });
}
