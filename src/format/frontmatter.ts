import { findEntry, valueText } from "./entries.ts";
import { type Fences, findFences } from "./fences.ts";
import { asProse, repairMapping } from "./repair.ts";
import { isMapping, type Mapping, parseYaml, YamlError } from "./yaml.ts";

export interface Frontmatter {
  /** The whole file. */
  text: string;
  fences: Fences;
  source: string;
  /** The fields as their author meant them. */
  fields: Mapping;
  /** The fields as a strict YAML reader sees them; absent when it fails. */
  strict?: Mapping;
  syntaxError?: YamlError;
  /** Set when a strict reader would end the description early, at an unquoted `#`. */
  cutAtHash?: { offset: number; restored: boolean };
}

export function keyInAnyCase(fields: Mapping, key: string): string {
  return key in fields ? key : Object.keys(fields).find((other) => other.toLowerCase() === key) ?? key;
}

/** In `issue #12` the sign is text. After a full stop or a wide gap, `# note` is a comment. Otherwise YAML's rule holds. */
function readPastHash(frontmatter: Frontmatter): void {
  const { source, fields } = frontmatter;
  const key = source.includes("#") ? keyInAnyCase(fields, "description") : "";
  const entry = key && findEntry(source, key);
  if (!entry) return;
  const raw = valueText(source, entry);
  const hash = /[ \t]#/.exec(raw);
  if (!hash || /^\s*(?:["'|>]|#\s)/.test(raw)) return;
  const [before, after] = [raw.slice(0, hash.index), raw.slice(hash.index + 2)];
  if (String(fields[key] ?? "") !== asProse(before)) return;
  const restored = /^#*[^\s#]/.test(after) && !/\S[ \t]$/.test(before.slice(-2));
  if (!restored && /[\s.!?。]$/.test(before)) return;
  if (restored) fields[key] = asProse(raw);
  frontmatter.cutAtHash = { offset: frontmatter.fences.yamlStart + entry.valueStart + hash.index + 1, restored };
}

/** Never fails on bad YAML, only on missing fences or past a limit. */
export function readFrontmatter(text: string): Frontmatter {
  const fences = findFences(text);
  const source = text.slice(fences.yamlStart, fences.yamlEnd);
  let frontmatter: Frontmatter;
  try {
    const { value, asWritten } = parseYaml(source);
    const strict = value ?? {};
    if (!isMapping(strict)) throw new YamlError("expected key: value lines", 0);
    frontmatter = { text, fences, source, strict, fields: { ...asWritten as Mapping } };
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    frontmatter = { text, fences, source, fields: repairMapping(source), syntaxError: error };
  }
  readPastHash(frontmatter);
  return frontmatter;
}

/** A field that is meant to be text, even where YAML made a number, list or mapping of it. */
export function textField({ fields, source }: Frontmatter, key: string): string | undefined {
  const value = fields[key];
  if (value === undefined || value === null) return undefined;
  if (typeof value !== "object") return String(value).trim() || undefined;
  const entry = Object.keys(value).length > 0 ? findEntry(source, key) : undefined;
  return entry && asProse(valueText(source, entry));
}
