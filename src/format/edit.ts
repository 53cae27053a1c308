// Changes SKILL.md in place. What is not asked for keeps its bytes.
import { isDeepStrictEqual } from "node:util";
import { attempt, Refusal } from "../shared/errors.ts";
import { lineEnding, quote, withLineEnding } from "../shared/text.ts";
import { type Entry, nestedBlock, splitEntries, valueText } from "./entries.ts";
import { bodyTextStart, findFences } from "./fences.ts";
import { readFrontmatter } from "./frontmatter.ts";
import { parseValue } from "./repair.ts";
import { dumpYaml, isMapping, locateNodes, type Mapping } from "./yaml.ts";

export function splice(text: string, start: number, end: number, insert: string): string {
  return text.slice(0, start) + insert + text.slice(end);
}

function render(key: string, value: unknown, indent: string, ending: string): string {
  return withLineEnding(dumpYaml({ [key]: value }).replace(/[^\n]+/g, (line) => indent + line), ending);
}

/** A comment at the end of the key's own line. `#12` is not one: the reader takes it as text. */
function commentOf(source: string, entry: Entry): string {
  const line = /^[^\r\n]*/.exec(source.slice(entry.start, entry.end))![0];
  const last = attempt(() => locateNodes(line))?.findLast((node) => node.kind !== "block" && node.end >= 0);
  return (last && /(?<![ \t])[ \t]+#(?:[ \t].*)?$/.exec(line.slice(last.end))?.[0]) ?? "";
}

/** The entry written anew with another value, keeping its comment. */
export function rewriteEntry(source: string, entry: Entry, value: unknown, ending: string): string {
  const comment = commentOf(source, entry);
  return render(entry.key, value, entry.indent, ending).replace(ending, () => comment + ending);
}

function replaceValue(source: string, entry: Entry, value: unknown, ending: string): string {
  const old = parseValue(valueText(source, entry), entry)?.value;
  if (isDeepStrictEqual(old, value) && !/\s#\S/.test(valueText(source, entry))) {
    return source.slice(entry.start, entry.end);
  }
  const block = nestedBlock(source, entry);
  const hasSimpleKeys = block && isMapping(old) &&
    isDeepStrictEqual(splitEntries(block.text).map(({ key }) => key).sort(), Object.keys(old).sort());
  if (!hasSimpleKeys || !isMapping(value) || Object.keys(value).length === 0) {
    return rewriteEntry(source, entry, value, ending);
  }
  const removals = Object.fromEntries(Object.keys(old).map((key) => [key, undefined]));
  return source.slice(entry.start, block.start) + editMapping(block.text, { ...removals, ...value }, ending);
}

/** A change to `undefined` removes the key. */
function editMapping(source: string, changes: Mapping, ending: string): string {
  const entries = splitEntries(source);
  const pending = new Map(Object.entries(changes));
  let edited = "";
  let copied = 0;
  for (const entry of entries.filter(({ key }) => Object.hasOwn(changes, key))) {
    const value = pending.get(entry.key);
    edited += source.slice(copied, entry.start) +
      (value === undefined ? "" : replaceValue(source, entry, value, ending));
    copied = entry.end;
    pending.delete(entry.key);
  }
  edited += source.slice(copied);
  for (const [key, value] of pending) {
    if (value !== undefined) edited += render(key, value, entries[0]?.indent ?? "", ending);
  }
  return edited;
}

/** Sets fields, or removes those given as null. */
export function setFields(text: string, given: Mapping): string {
  const before = readFrontmatter(text);
  const changes = Object.fromEntries(Object.entries(given).map(([key, value]) => [key, value ?? undefined]));
  const source = editMapping(before.source, changes, lineEnding(text));
  const edited = splice(text, before.fences.yamlStart, before.fences.yamlEnd, source);

  const after = readFrontmatter(edited);
  const wanted = Object.fromEntries(
    Object.entries({ ...before.fields, ...changes }).filter(([, v]) => v !== undefined),
  );
  if (!isDeepStrictEqual(after.fields, wanted) || (after.syntaxError && !before.syntaxError)) {
    throw new Refusal(
      `Cannot change ${Object.keys(given).map(quote).join(", ")} without disturbing the rest of this frontmatter: ` +
        "edit its text with old_text and new_text instead",
    );
  }
  return edited;
}

export function setBody(text: string, body: string): string {
  const ending = lineEnding(text);
  const fences = findFences(text);
  const start = bodyTextStart(text, fences);
  const endsFence = /[\r\n]/.test(text[fences.bodyStart - 1]) ? "" : ending;
  const guardsBlankLine = start === fences.bodyStart && /^[\r\n]/.test(body) ? ending : "";
  return text.slice(0, start) + endsFence + guardsBlankLine + withLineEnding(body, ending);
}

/** Replaces the one place where `oldText` stands, whichever line ends the caller typed. */
export function replacePassage(text: string, oldText: string, newText: string): string {
  const ending = lineEnding(text);
  const passage = [withLineEnding(oldText, ending), oldText].flatMap((form) => [form, form.normalize("NFD")])
    .find((form) => text.includes(form));
  if (!passage) {
    throw new Refusal(
      "The old text is not in the file, which is SKILL.md unless a path is given: copy the passage exactly",
    );
  }
  const start = text.indexOf(passage);
  if (text.includes(passage, start + 1)) {
    throw new Refusal("The old text is in the file more than once: add the text around it, so that it is unique");
  }
  // In a file with mixed line ends, the passage's own count.
  return splice(
    text,
    start,
    start + passage.length,
    withLineEnding(newText, /[\r\n]/.test(passage) ? lineEnding(passage) : ending),
  );
}

/** A body that is a whole SKILL.md is stored as given, but is probably a slip. */
export function pastedHeaderWarnings(body: string | undefined): string[] {
  const fields = body?.startsWith("---") ? attempt(() => readFrontmatter(body).fields) : undefined;
  if (!fields?.name && !fields?.description) return [];
  return ["The body begins with frontmatter of its own, which is now served as instructions: give the body without it"];
}

export function composeDocument(fields: Mapping, body: string): string {
  return `---\n${dumpYaml(fields)}---\n\n${body}`;
}
