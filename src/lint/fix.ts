// Repairs that keep the author's meaning. Each changes only the bytes that it is about.
import { rewriteEntry, splice } from "../format/edit.ts";
import { type Entry, findEntry, nestedBlock, splitEntries, valueText } from "../format/entries.ts";
import { type Frontmatter, readFrontmatter, textField } from "../format/frontmatter.ts";
import { splitWords } from "../format/header.ts";
import { asProse, parseValue, tabsToSpaces, trailingComment } from "../format/repair.ts";
import { nameProblem, type SpecRule } from "../format/spec.ts";
import { dumpYaml, isPlainString, locateNodes, quoteYaml } from "../format/yaml.ts";
import { lineEnding } from "../shared/text.ts";

type Repair = (frontmatter: Frontmatter, folder: string) => string | undefined;

function quoteEntry(source: string, entry: Entry, text: string): string {
  const raw = valueText(source, entry);
  const ending = /(?:\r\n|\r|\n)$/.exec(raw)?.[0] ?? "";
  return splice(source, entry.valueStart - 1, entry.end, `: ${quoteYaml(text)}${trailingComment(raw)}${ending}`);
}

/** A broken list or mapping, or a later line that could be a field of its own, may have been meant in several ways. */
function isPlainlyProse(entry: Entry, raw: string): boolean {
  const later = raw.split(/[\r\n]+/).slice(1).filter((line) => line.trim() !== "");
  if (later.some((line) => !/^\s/.test(line.slice(entry.indent.length)) || /^\s*(?:- |[a-z][\w-]*[:：])/.test(line))) {
    return false;
  }
  return entry.key === "description" || entry.key === "argument-hint" ||
    (later.length === 0 && /^[ \t]*[^\s[{#-]/.test(raw));
}

function quoteBadEntries(source: string, depth = 0): string {
  return splitEntries(source).reduceRight((text, entry) => {
    const raw = valueText(source, entry);
    const valid = [raw, tabsToSpaces(raw)].find((form) => parseValue(form, entry));
    if (valid !== undefined) {
      return splice(text, entry.valueStart - 1, entry.end, `:${valid.replace(/^\xa0|^(?=\S)/, " ")}`);
    }
    const block = entry.key === "description" || depth > 3 ? undefined : nestedBlock(source, entry);
    if (block) return splice(text, block.start, entry.end, quoteBadEntries(tabsToSpaces(block.text), depth + 1));
    return isPlainlyProse(entry, raw) ? quoteEntry(text, entry, asProse(raw)) : text;
  }, source);
}

const quoteValues: Repair = ({ source, syntaxError }) => syntaxError && quoteBadEntries(source);

const quoteHash: Repair = (frontmatter) => {
  const { source, cutAtHash } = frontmatter;
  const entry = cutAtHash?.restored ? findEntry(source, "description") : undefined;
  return entry && quoteEntry(source, entry, textField(frontmatter, "description")!);
};

const addName: Repair = (frontmatter, folder) => {
  const { source, fields, text } = frontmatter;
  const isSpeltOtherwise = Object.keys(fields).some((key) => key !== "name" && key.toLowerCase() === "name");
  if (textField(frontmatter, "name") !== undefined || isSpeltOtherwise || nameProblem(folder)) return undefined;
  const [empty, first] = [findEntry(source, "name"), splitEntries(source)[0]];
  if (empty) return splice(source, empty.start, empty.end, rewriteEntry(source, empty, folder, lineEnding(text)));
  return first &&
    splice(source, first.start, first.start, first.indent + dumpYaml({ name: folder }).trimEnd() + lineEnding(text));
};

const joinTools: Repair = ({ source, fields, text }) => {
  const [tools, entry] = [fields["allowed-tools"], findEntry(source, "allowed-tools")];
  if (!entry || !Array.isArray(tools) || !tools.every((tool) => splitWords(tool)?.[0] === tool && !/#/.test(tool))) {
    return undefined;
  }
  const [, ...laterLines] = valueText(source, entry).split(/\r\n|\r|\n/);
  // The list's own comments move below the joined line.
  const comments = laterLines.flatMap((line) => /#.*/.exec(line)?.[0] ?? []);
  const ending = lineEnding(text);
  const joined = rewriteEntry(source, entry, tools.join(" "), ending) +
    comments.map((comment) => comment + ending).join("");
  return splice(source, entry.start, entry.end, joined);
};

const quoteMetadata: Repair = ({ source, strict }) => {
  const entry = strict && findEntry(source, "metadata");
  if (!entry || Array.isArray(strict.metadata)) return undefined;
  return locateNodes(source).reduceRight((text, { kind, depth, isKey, decorated, start, end }) => {
    if (kind !== "plain" || depth !== 2 || isKey || decorated || start < entry.valueStart || end > entry.end) {
      return text;
    }
    const raw = source.slice(start, end);
    const isScalar = /^[\w.+-]+$/.test(raw) && !/^null$/i.test(raw) && !isPlainString(raw);
    return isScalar ? splice(text, start, end, `"${raw}"`) : text;
  }, source);
};

const REPAIRS: [SpecRule, Repair][] = [
  ["yaml", quoteValues],
  ["description-cut", quoteHash],
  ["name-missing", addName],
  ["field-type", joinTools],
  ["metadata-type", quoteMetadata],
];

export function fixSkillFile(text: string, folder: string, isOn: (rule: SpecRule) => boolean): string {
  let current = readFrontmatter(text);
  for (const [rule, repair] of REPAIRS) {
    const source = isOn(rule) ? repair(current, folder) : undefined;
    if (source === undefined || source === current.source) continue;
    const next = readFrontmatter(splice(current.text, current.fences.yamlStart, current.fences.yamlEnd, source));
    const keepsMeaning = textField(next, "description") === textField(current, "description");
    if (keepsMeaning && (next.strict || (!current.strict && rule !== "yaml"))) current = next;
  }
  return current.text;
}
