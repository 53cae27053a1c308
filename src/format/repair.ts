// Reads frontmatter that is not valid YAML the way its author meant it, one entry at a time.
import { type Entry, nestedBlock, splitEntries, valueText } from "./entries.ts";
import { HOST_KEYS, SPEC_KEYS } from "./keys.ts";
import { isMapping, type Mapping, parseYaml, YamlError } from "./yaml.ts";

const MAX_REPAIR_DEPTH = 4;
/** Keys that are no ordinary words, so a line of prose does not start with one. */
const UNMISTAKABLE_KEYS = [...SPEC_KEYS, ...HOST_KEYS.filter((key) => /[-_]/.test(key))];
const STRAY_KEY = new RegExp(`^[ \\t]+(?=(?:${UNMISTAKABLE_KEYS.join("|")}):)`, "gm");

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

/** A last line's `# comment`, where it follows a quote, a full stop or a wide gap. Elsewhere the sign may be text. */
export function trailingComment(raw: string): string {
  const line = raw.trimEnd().split(/[\r\n]/).at(-1)!;
  return /(?:(?<=["'.!?])[ \t]|(?<=\S)[ \t]{2,})# .*$/.exec(line)?.[0] ?? "";
}

/** The value as prose: lines folded as YAML folds them, with no other character taken as syntax. */
export function asProse(raw: string): string {
  const text = raw.trimEnd();
  const lines = text.slice(0, text.length - trailingComment(raw).length).trim().replace(/^[>|][+-]?\s/, "").trim()
    .split(/\r\n|\r|\n/);
  return unwrap(lines.map((line) => line.trim()).join("\n").replace(/\n(\n*)/g, (_, blanks: string) => blanks || " "));
}

export function tabsToSpaces(source: string): string {
  return source.replace(/^[ \t]+/gm, (indent) => indent.replaceAll("\t", "  "));
}

/** What the text after a key's colon means, when that is valid YAML. */
export function parseValue(raw: string, { indent }: Entry): { value: unknown } | undefined {
  try {
    const { asWritten } = parseYaml(`${" ".repeat(indent.length)}key: ${raw}`);
    return isMapping(asWritten) && Object.keys(asWritten).length === 1 ? { value: asWritten.key } : undefined;
  } catch (error) {
    if (error instanceof YamlError) return undefined;
    throw error;
  }
}

function repairEntry(source: string, entry: Entry, depth: number): [string, unknown][] {
  const raw = valueText(source, entry);
  const parsed = parseValue(raw, entry) ?? (raw.includes("\t") ? parseValue(tabsToSpaces(raw), entry) : undefined);
  if (parsed) return [[entry.key, parsed.value]];
  const canGoOn = depth < MAX_REPAIR_DEPTH;
  const block = canGoOn && entry.key !== "description" ? nestedBlock(source, entry) : undefined;
  if (block) return [[entry.key, repairMapping(tabsToSpaces(block.text), depth + 1)]];
  // A key that was indented by mistake is still a key.
  const whole = source.slice(entry.start, entry.end);
  const straightened = whole.replace(STRAY_KEY, entry.indent);
  if (canGoOn && straightened !== whole) return Object.entries(repairMapping(straightened, depth + 1));
  return [[entry.key, asProse(entry.key === "name" ? raw.trimStart().split(/[\r\n]/)[0] : raw)]];
}

/** Of a key given twice, the last value counts. */
export function repairMapping(source: string, depth = 0): Mapping {
  return Object.fromEntries(splitEntries(source).flatMap((entry) => repairEntry(source, entry, depth)));
}
