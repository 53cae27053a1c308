// skill://<name>/<file>, or skill://~<key>/<name>/<file> for the later of several skills with one name.
import { SKILL_FILE } from "../format/spec.ts";
import { attempt, Refusal } from "../shared/errors.ts";
import { keyOf } from "../shared/hash.ts";
import { quote } from "../shared/text.ts";
import type { SkillFolder } from "./guard.ts";
import type { Library } from "./library.ts";
import { openSkill } from "./lookup.ts";
import type { Skill } from "./skill.ts";

function prefixOf(skill: Skill): string {
  return `~${keyOf(skill.path).slice(0, 8)}`;
}

export function uriOf(library: Library, folder: SkillFolder, path: string): string {
  const isPreferred = library.shelf.named(folder.name)[0]?.file === folder.skill.file;
  const inside = path === "" ? [] : path === folder.fileName ? [SKILL_FILE] : path.split("/");
  return `skill://${
    [...isPreferred ? [] : [prefixOf(folder.skill)], folder.name, ...inside].map(encodeURIComponent).join("/")
  }`;
}

export async function resolveUri(library: Library, uri: string): Promise<{ folder: SkillFolder; path: string }> {
  const segments = uri.startsWith("skill://")
    ? attempt(() => uri.slice(8).split("/").map(decodeURIComponent))
    : undefined;
  if (!segments) throw new Refusal(`Cannot use ${quote(uri)}: a resource's address is skill://NAME/PATH`);
  const prefix = /^~[\da-f]{8}$/.test(segments[0]) ? segments.shift() : undefined;
  const [name = "", ...inside] = segments;
  const namesake = prefix && library.known().named(name).find((skill) => prefixOf(skill) === prefix);
  if (prefix && !namesake) throw new Refusal(`There is no skill at ${quote(uri)}: list the resources again`);
  const folder = namesake ? library.open(namesake) : await openSkill(library, name);
  const path = folder.split(inside.join("/")).segments.join("/");
  return { folder, path: path === SKILL_FILE ? folder.fileName : path };
}
