// Which folders the scan enters, and which of them can be skills.
import { NOTE_FOLDERS } from "../format/note.ts";
import { isSkillFileName, SKILL_FILE } from "../format/spec.ts";
import { LIMITS } from "../shared/limits.ts";
import { isHiddenName } from "../shared/paths.ts";

/**
 * open: outside any skill. shelf: a skill's `skills/`. leaf: may be a skill, but holds none unless it is one.
 * notes: never a skill, only followed for changes.
 */
export type Role = "open" | "shelf" | "leaf" | "notes";

const INSTALLED =
  /^(?:node_modules|site-packages|__pycache__|__MACOSX|\.(?:venv.*|tox|nox|hg|svn|jj|.*[_-]cache|cache))$/;
const DISCARDED = /^\.(?:trash.*|local|npm|pnpm-store|yarn)$/i;

/** Dependencies, caches and version control: not part of a skill, and holding none. */
export function isInstalledFolder(name: string): boolean {
  return INSTALLED.test(name);
}

export function isVirtualEnvironment(entries: Deno.DirEntry[]): boolean {
  return entries.some((entry) => entry.name === "pyvenv.cfg");
}

export function skillFileAmong(entries: Deno.DirEntry[]): Deno.DirEntry | undefined {
  const files = entries.filter((entry) => !entry.isDirectory && isSkillFileName(entry.name));
  return files.find((entry) => entry.name === SKILL_FILE) ?? files.sort((a, b) => a.name < b.name ? -1 : 1)[0];
}

interface Parent {
  name: string;
  role: Role;
  depth: number;
  skill?: unknown;
}

/** The role of a subfolder, or undefined when the scan leaves it out. */
export function roleOf(name: string, parent: Parent): Role | undefined {
  if (isHiddenName(name) || isInstalledFolder(name) || DISCARDED.test(name)) return undefined;
  const holdsNotes = parent.role === "notes" ||
    (parent.role === "leaf" && !parent.skill && NOTE_FOLDERS.includes(parent.name));
  if (holdsNotes) return parent.depth < 3 * LIMITS.scanDepth ? "notes" : undefined;
  if (parent.depth >= LIMITS.scanDepth) return parent.skill && NOTE_FOLDERS.includes(name) ? "notes" : undefined;
  if (parent.skill) return name === "skills" ? "shelf" : "leaf";
  if (parent.role === "open") return name === "venv" ? "leaf" : "open";
  return parent.role === "shelf" ? "leaf" : undefined;
}

/** For the validator. A repository that is itself a skill may keep more of them where hosts look. */
export function roleInRepository(name: string, parent: Parent): Role | undefined {
  const role = roleOf(name, parent);
  return role && parent.depth === 0 && /^(?:\..*|skills|plugins)$/.test(name) ? "open" : role;
}
