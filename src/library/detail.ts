import { bodyOf } from "../format/fences.ts";
import { NOTE_FOLDERS } from "../format/note.ts";
import { isExpected, messageOf, Refusal } from "../shared/errors.ts";
import { LIMITS } from "../shared/limits.ts";
import { characterStart, fitJson, quote } from "../shared/text.ts";
import { envKeys } from "./env-file.ts";
import { listFolder, overview } from "./files.ts";
import type { SkillFolder } from "./guard.ts";
import type { Library } from "./library.ts";
import { type SkillRow, skillRow } from "./listing.ts";
import { notePaths, noteSections } from "./notes.ts";
import { readSkillText } from "./skill.ts";

export interface DetailRequest {
  include_notes?: boolean;
  offset?: number;
}

export interface SkillDetail extends SkillRow {
  directory: string;
  /** Where a protected skill's notes and user assets are. */
  overlay_directory?: string;
  protected: boolean;
  files: string[];
  files_truncated?: true;
  env_keys: string[];
  warnings: string[];
  notes?: number;
  body: string;
  offset: number;
  truncated: boolean;
  next_offset?: number;
}

/** The instructions, then the notes, are one text that is sent in pages. So notes only ever take what room is left. */
export async function skillDetail(
  library: Library,
  folder: SkillFolder,
  { include_notes = true, offset: wanted = 0 }: DetailRequest,
  budget: number = LIMITS.replyChars,
): Promise<SkillDetail> {
  const { skill } = folder;
  let text = bodyOf(readSkillText(skill.file));
  const top = listFolder(folder, "") ?? { files: [], folders: [], envFiles: [] };
  const { files, isPartial } = overview(folder, top);
  const notes = include_notes && top.folders.some((name) => NOTE_FOLDERS.includes(name)) ? notePaths(folder) : [];
  const warnings = [...skill.header.warnings ?? []];
  const namesakes = library.shelf.rows(folder.name).filter((other) => other !== skill && other.root === skill.root);
  if (namesakes.length > 0) {
    const paths = namesakes.slice(0, 10).map((other) => quote(other.path)).join(", ");
    warnings.push(`Other skills have this name; to load one, give its path as the name: ${paths}`);
  }
  const mayHaveEnv = top.envFiles.length > 0;
  const head = {
    ...skillRow(skill),
    directory: skill.dir,
    overlay_directory: folder.layers[1]?.dir,
    protected: folder.overlay !== undefined,
    files,
    files_truncated: isPartial || undefined,
    env_keys: !mayHaveEnv ? [] : await envKeys(folder).catch((error) => {
      if (!isExpected(error)) throw error;
      warnings.push(messageOf(error));
      return [];
    }),
    warnings,
    notes: notes.length || undefined,
  };

  const room = Math.max(budget / 4, budget - JSON.stringify(head).length - 100);
  for (const section of noteSections(folder, notes)) {
    text += section;
    if (text.length > wanted + room) break;
  }
  if (wanted > text.length) {
    throw new Refusal(`Cannot load from offset ${wanted}: the text has ${text.length} characters`);
  }
  const offset = characterStart(text, wanted);
  const body = fitJson(text.slice(offset), room);
  const truncated = offset + body.length < text.length;
  return { ...head, body, offset, truncated, next_offset: truncated ? offset + body.length : undefined };
}
