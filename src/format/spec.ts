// The rules of the Agent Skills specification. The reader reports them as warnings, the validator as findings.
import { countCodePoints, quote } from "../shared/text.ts";
import { type Frontmatter, textField } from "./frontmatter.ts";
import { SPEC_KEYS } from "./keys.ts";
import { isMapping } from "./yaml.ts";

export const SKILL_FILE = "SKILL.md";

const MAX_NAME = 64;
const MAX_LENGTHS = { description: 1024, compatibility: 500 };

export type SpecRule =
  | "file-name"
  | "frontmatter"
  | "yaml"
  | "name-missing"
  | "name-format"
  | "name-folder"
  | "description-missing"
  | "description-cut"
  | "field-length"
  | "field-type"
  | "metadata-type";

export interface Breach<Rule extends string = SpecRule> {
  rule: Rule;
  message: string;
  /** Where it is: an offset into the file, or the keys that lead to a field. */
  at: number | string[];
}

export function isSkillFileName(name: string): boolean {
  return name.length === SKILL_FILE.length && name.toLowerCase() === "skill.md";
}

/** Why a name is not valid, if it is not. */
export function nameProblem(given: string): string | undefined {
  const name = given.normalize("NFKC");
  const length = countCodePoints(name);
  if (length === 0 || length > MAX_NAME) return `has ${length} characters, but must have 1 to ${MAX_NAME}`;
  if (name !== name.toLowerCase()) return "must be lower case";
  if (/[^\p{L}\p{N}-]/u.test(name)) return "may hold only letters, digits and hyphens";
  return /^-|--|-$/.test(name) ? "must not start or end with a hyphen, or have two in a row" : undefined;
}

export function suggestName(given: string): string {
  const words = given.normalize("NFKC").replace(/(\p{Ll})(\p{Lu})/gu, "$1-$2").toLowerCase().match(/[\p{L}\p{N}]+/gu);
  const name = [...(words ?? []).join("-")].slice(0, MAX_NAME).join("").replace(/-$/, "");
  return nameProblem(name) ? "my-skill" : name;
}

function typeName(value: unknown): string {
  return value === null
    ? "empty"
    : Array.isArray(value)
    ? "a list"
    : isMapping(value)
    ? "a mapping"
    : `a ${typeof value}`;
}

function* checkSyntax({ text, fences, syntaxError, cutAtHash }: Frontmatter): Generator<Breach> {
  if (text.slice(0, fences.open).replace("\uFEFF", "") !== "") {
    yield { rule: "frontmatter", message: "Text stands before the opening --- line", at: 0 };
  }
  for (const at of [fences.open, fences.yamlEnd]) {
    if (/^---[ \t]*(?:[\r\n]|$)/.test(text.slice(at, at + 200))) continue;
    const isUnclosed = at === fences.bodyStart;
    const message = isUnclosed
      ? "The frontmatter is never closed: a --- line is missing here"
      : "A frontmatter fence must be exactly three dashes";
    yield { rule: "frontmatter", message, at };
  }
  if (syntaxError) {
    const message = `The frontmatter is not valid YAML: ${syntaxError.message}`;
    yield { rule: "yaml", message, at: fences.yamlStart + syntaxError.offset };
  }
  if (cutAtHash) {
    const message = "YAML readers end the description at this unquoted #, as the start of a comment";
    yield { rule: "description-cut", message, at: cutAtHash.offset };
  }
}

function* checkName(name: string | undefined, folder: string): Generator<Breach> {
  const at = ["name"];
  if (name === undefined) return yield { rule: "name-missing", message: "The name is missing", at };
  const problem = nameProblem(name);
  if (problem) yield { rule: "name-format", message: `The name ${quote(name)} ${problem}`, at };
  if (name.normalize("NFKC") !== folder.normalize("NFKC")) {
    yield { rule: "name-folder", message: `The name ${quote(name)} differs from its folder ${quote(folder)}`, at };
  }
}

function* checkFields(frontmatter: Frontmatter): Generator<Breach> {
  const fields = frontmatter.strict ?? frontmatter.fields;
  if (textField(frontmatter, "description") === undefined) {
    yield { rule: "description-missing", message: "The description is missing or empty", at: ["description"] };
  }
  for (const [key, limit] of Object.entries(MAX_LENGTHS)) {
    const length = countCodePoints(textField(frontmatter, key) ?? "");
    if (length > limit || (length === 0 && key === "compatibility" && key in fields)) {
      yield {
        rule: "field-length",
        message: `The ${key} has ${length} characters: it must have 1 to ${limit}`,
        at: [key],
      };
    }
  }
  for (const key of SPEC_KEYS) {
    const value = fields[key];
    const wanted = key === "metadata" ? "a mapping" : "a string";
    // A bare number or word is still the text that was typed; an empty optional field is an absent one.
    const fits = key === "metadata" ? isMapping(value) : typeof value !== "object";
    if (value === undefined || value === null || fits) continue;
    yield { rule: "field-type", message: `The ${key} field is ${typeName(value)}: it must be ${wanted}`, at: [key] };
  }
  for (const [key, value] of Object.entries(isMapping(fields.metadata) ? fields.metadata : {})) {
    if (typeof value === "string") continue;
    const message = `The metadata value ${quote(key)} is ${typeName(value)}: it must be a string`;
    yield { rule: "metadata-type", message, at: ["metadata", key] };
  }
}

export function checkSpec(frontmatter: Frontmatter, folder: string, fileName: string): Breach[] {
  const breaches = [
    ...checkSyntax(frontmatter),
    ...checkName(textField(frontmatter, "name"), folder),
    ...checkFields(frontmatter),
  ];
  if (fileName !== SKILL_FILE) {
    breaches.push({ rule: "file-name", message: `The file is named ${fileName}: hosts look for ${SKILL_FILE}`, at: 0 });
  }
  return breaches;
}
