// The list of skills that a model sees without making a call.
import { encode, escapeControls, oneLine, shorten } from "../shared/text.ts";
import type { Shelf } from "./shelf.ts";
import type { Skill } from "./skill.ts";

const DESCRIPTION_LENGTHS = [1024, 500, 250, 160, 100];
const FRAME_BYTES = 160;

function escapeXml(text: string): string {
  return escapeControls(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function entryOf({ header }: Skill, length: number): string {
  const description = escapeXml(shorten(oneLine(header.description), length));
  return `<skill><name>${escapeXml(header.name)}</name><description>${description}</description></skill>\n`;
}

/** As many entries as fit, counted as they travel: in bytes of JSON. */
function fitting(skills: Iterable<Skill>, length: number, bytes: number): string[] {
  const entries: string[] = [];
  for (const skill of skills) {
    const entry = entryOf(skill, length);
    bytes -= encode(JSON.stringify(entry)).length - 2;
    if (bytes < 0) break;
    entries.push(entry);
  }
  return entries;
}

/** One catalog for each size. Skills of earlier roots come first, so a project's own are the last to be left out. */
export function catalogs(shelf: Shelf, sizes: number[]): string[] {
  const { preferred, roots } = shelf;
  const count = preferred.reduce((sum, skill) => sum + Number(!skill.header.userOnly), 0);
  const skills = (): Iterable<Skill> =>
    roots.values().flatMap((root) =>
      preferred.values().filter((skill) => skill.root === root && !skill.header.userOnly)
    );
  return sizes.map((bytes) => {
    if (bytes < FRAME_BYTES || count === 0) return "";
    let entries: string[] = [];
    for (const length of DESCRIPTION_LENGTHS) {
      entries = fitting(skills(), length, bytes - FRAME_BYTES);
      if (entries.length === count) break;
    }
    const left = count - entries.length;
    const warning = left > 0 ? `${left} more skills are not shown: search for them with skill_search_index.\n` : "";
    return `${warning}<available_skills>\n${entries.join("")}</available_skills>`;
  });
}
