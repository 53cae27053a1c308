import { basename, dirname, join, sep } from "node:path";
import type { LibraryConfig } from "../config/types.ts";
import { isSkillFileName } from "../format/spec.ts";
import { entriesOf } from "../shared/disk.ts";
import { Refusal } from "../shared/errors.ts";
import { didYouMean } from "../shared/nearest.ts";
import { toFileName } from "../shared/paths.ts";
import { quote } from "../shared/text.ts";
import type { SkillFolder } from "./guard.ts";
import type { Library } from "./library.ts";
import type { Skill } from "./skill.ts";

/** `--include` and `--exclude`, which match a skill's name, its folder's path or its file's path. */
export async function skillFilter({ include, exclude }: LibraryConfig): Promise<(skill: Skill) => boolean> {
  if (include.length === 0 && exclude.length === 0) return () => true;
  const { default: picomatch } = await import("picomatch");
  const matcher = (globs: string[]): (skill: Skill) => boolean => {
    const matches = picomatch(globs.map((glob) => glob.replace(/\/$/, "/**")), { dot: true });
    return ({ header, path }) => matches(header.name) || matches(path) || matches(dirname(path));
  };
  const [included, excluded] = [matcher(include), matcher(exclude)];
  return (skill) => (include.length === 0 || included(skill)) && !excluded(skill);
}

/** The folders that a name means, or else the path of a SKILL.md or of its folder. Each is only a key into what the scan found. */
export function candidates(library: Library, name: string): Skill[] {
  const find = (): Skill[] => {
    const named = library.known().named(name.trim().normalize("NFC"));
    if (named.length > 0) return named;
    return library.atPath(isSkillFileName(name.split(/[\\/]/).at(-1)!) ? name : `${name}${sep}SKILL.md`);
  };
  const skills = find();
  return skills.length === 0 || library.confirm(skills[0]) ? skills : find();
}

/** Skills of this name that cannot be served, but whose SKILL.md may be opened. */
export function mendable(library: Library, name: string): Skill[] {
  return library.broken.map(({ skill }) => skill)
    .filter((skill) => skill.reading.stamp !== "" && (skill.header.name === name || skill.path === name));
}

async function existing(library: Library, name: string, orBroken = false): Promise<Skill[]> {
  let skills = candidates(library, name);
  if (skills.length === 0) {
    await library.lookAgain();
    skills = candidates(library, name);
  }
  if (skills.length === 0 && orBroken) skills = mendable(library, name);
  if (skills.length > 0) return skills;
  const skipped = library.skipped.find(({ path }) => basename(dirname(path)) === name || path.endsWith(`/${name}`));
  if (skipped) throw new Refusal(`Cannot serve skill ${quote(name)} (${skipped.path}): ${skipped.reason}`);
  if (entriesOf(join(library.data.trash, "versions", toFileName(name))).length > 0) {
    throw new Refusal(`There is no skill ${quote(name)}, but the trash has versions of one: restore it`);
  }
  const names = name.endsWith(".md") ? library.shelf.listed.map((skill) => skill.path) : library.shelf.names;
  throw new Refusal(
    `There is no skill ${quote(name)}.${didYouMean(name, names) || " Search or list the skills to find its name."}`,
  );
}

/** For reading: of namesakes, the preferred one. */
export async function openSkill(library: Library, name: string): Promise<SkillFolder> {
  return library.open(library.peek(name) ?? (await existing(library, name))[0]);
}

/** For changing or running: namesakes must be told apart. */
export async function openOnlySkill(library: Library, name: string): Promise<SkillFolder> {
  const skills = await existing(library, name, true);
  if (skills.length === 1) return library.open(skills[0]);
  const choices = skills.slice(0, 20).map((skill) => quote(skill.path === name ? skill.file : skill.path)).join(", ");
  throw new Refusal(`${skills.length} skills are named ${quote(name)}: give one of these as the name: ${choices}`);
}
