// Reads frontmatter that is not valid YAML the way its author meant it, one entry at a time.
import { type Entry, nestedBlock, splitEntries, valueText } from "./entries.ts";
import { isMapping, type Mapping, parseYaml, YamlError } from "./yaml.ts";

const MAX_REPAIR_DEPTH = 4;

/** Removes quotes that were meant to wrap the whole value, but not those of `"A" or "B"`. */
function unwrap(text: string): string {
  const mark = text[0];
  if ((mark !== '"' && mark !== "'") || text.length < 2) return text;
  if (!text.includes(mark, 1)) return text.slice(1);
  if (!text.endsWith(mark)) return text;
  const inner = text.slice(1, -1);
  const firstCloses = new RegExp(`^[^${mark}]*[^\\s\\\\(${mark}]${mark}[\\s,.:;]`).test(inner);
  if (firstCloses && inner.split(mark).length % 2 === 1) return text;
  return inner.replaceAll(mark === '"' ? '\\"' : "''", mark);
}

/** The value as prose: lines folded as YAML folds them, with no other character taken as syntax. */
export function asProse(raw: string): string {
  const lines = raw.trim().replace(/^[>|][+-]?[ \t]*[\r\n]/, "").trim().split(/\r\n|\r|\n/).map((line) => line.trim());
  return unwrap(lines.join("\n").replace(/\n(\n*)/g, (_, blanks: string) => blanks || " "));
}

/** The entry's value when the entry, taken alone, is valid YAML. */
export function parseEntry(source: string, entry: Entry): { value: unknown } | undefined {
  try {
    const { asWritten } = parseYaml(source.slice(entry.start, entry.end));
    return isMapping(asWritten) && Object.keys(asWritten).length === 1
      ? { value: Object.values(asWritten)[0] }
      : undefined;
  } catch (error) {
    if (error instanceof YamlError) return undefined;
    throw error;
  }
}

export function tabsToSpaces(source: string): string {
  return source.replace(/^[ \t]+/gm, (indent) => indent.replaceAll("\t", "  "));
}

function repairValue(source: string, entry: Entry, depth: number): unknown {
  const parsed = parseEntry(source, entry);
  if (parsed) return parsed.value;
  const block = depth < MAX_REPAIR_DEPTH && entry.key !== "description" ? nestedBlock(source, entry) : undefined;
  return block ? repairMapping(block.text, depth + 1) : asProse(valueText(source, entry));
}

/** Of a key given twice, the last value counts. */
export function repairMapping(given: string, depth = 0): Mapping {
  const source = tabsToSpaces(given);
  return Object.fromEntries(splitEntries(source).map((entry) => [entry.key, repairValue(source, entry, depth)]));
}
