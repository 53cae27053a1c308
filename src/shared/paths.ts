import path from "node:path";
import { Refusal } from "./errors.ts";
import { quote } from "./text.ts";

export const TEMP_MARK = ".skillshelf-tmp-";

/** Whether `inner` is `outer` or lies below it, comparing whole segments. */
export function isWithin(outer: string, inner: string, platform: typeof path = path): boolean {
  if ((inner === outer || inner.startsWith(outer + platform.sep)) && !inner.includes("..")) return true;
  const relative = platform.relative(outer, inner);
  return relative !== ".." && !relative.startsWith(`..${platform.sep}`) && !platform.isAbsolute(relative);
}

/** Joins without normalising: on the scan's hot path the parts are already clean. */
export function child(folder: string, name: string): string {
  return folder.endsWith(path.sep) ? folder + name : folder + path.sep + name;
}

export function toSlashes(file: string): string {
  return file.replaceAll(path.sep, "/");
}

/** Whether any file system could take this name for `.env`, `.env.*` or `.git`. */
export function isSecretName(name: string): boolean {
  if (/^\w[\w.-]*$/.test(name)) return false;
  const plain = name.normalize("NFKC").toLowerCase()
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "") // HFS+ ignores these
    .replace(/:.*/s, "") // an NTFS stream
    .replace(/(?<![. ])[. ]+$/, ""); // Windows drops these
  return /^(?:\.git|\.env|\.env\.(?!(?:example|sample|template)$).*|(?:git|env)~\d+)$/s.test(plain);
}

export function isHiddenName(name: string): boolean {
  return isSecretName(name) || name.toLowerCase().includes(TEMP_MARK);
}

/** Splits a caller's path inside a skill, in either separator, and refuses all that could leave the skill. */
export function splitSkillPath(given: string): string[] {
  const refuse = (why: string): Refusal => new Refusal(`Cannot use path ${quote(given)}: ${why}`);
  if (/^(?:[\\/]|[a-z]:)/i.test(given)) throw refuse("it is absolute; give a path relative to the skill's folder");
  if (/[\x00-\x1f]/.test(given) || !given.isWellFormed()) throw refuse("it holds a control character");
  if (given.length > 1024) throw refuse("it is longer than 1024 characters");
  const segments = given.split(/[\\/]/).filter((segment) => segment !== "" && segment !== ".");
  if (segments.some((segment) => /^\.\.[. ]*$/.test(segment))) throw refuse('".." is not allowed; stay in the skill');
  if (segments.some(isHiddenName)) {
    throw refuse(".env files, .git and temporary files are private; skill_set_env or `skillshelf env` sets variables");
  }
  return segments;
}

/** Any text as one harmless file name. Names that are valid by the spec stay as they are. */
export function toFileName(text: string): string {
  return text.normalize("NFC").replace(/[^\p{L}\p{M}\p{N}_ .-]|^\.|[. ]$/gu, "_").slice(0, 64).toWellFormed() || "_";
}
