import { type Entry, nestedBlock, splitEntries } from "../format/entries.ts";
import type { Frontmatter } from "../format/frontmatter.ts";
import type { Breach } from "../format/spec.ts";
import { characterStart, compareText, countCodePoints, detached } from "../shared/text.ts";
import { redact } from "./credentials.ts";
import { type Finding, type LintOptions, type RuleName, RULES, severityOf } from "./rules.ts";

const EXCERPT_LEAD = 60;
const EXCERPT_WIDTH = 160;
const REDACTION_MARGIN = 420;
const MAX_PER_RULE_AND_FILE = 100;

/** Where the field at the end of these keys is, or the nearest one around it. */
function offsetOf({ source, fences }: Frontmatter, keys: string[], entriesOf: (block: string) => Entry[]): number {
  let [offset, block] = [fences.open, { start: fences.yamlStart, text: source }];
  for (const key of keys) {
    const entry = entriesOf(block.text).findLast((entry) => entry.key === key);
    if (!entry) break;
    offset = block.start + entry.start + entry.indent.length;
    const inner = keys.length > 1 ? nestedBlock(block.text, entry) : undefined;
    block = { start: block.start + (inner?.start ?? 0), text: inner?.text ?? "" };
  }
  return offset;
}

/** Turns the breaches of one file into findings. Columns count code points, from 1. */
export function toFindings(
  breaches: Breach<RuleName>[],
  file: { path: string; text?: string; frontmatter?: Frontmatter },
  options: LintOptions,
): Finding[] {
  const { path, text = "", frontmatter } = file;
  const split = new Map<string, Entry[]>();
  const entriesOf = (block: string): Entry[] => split.getOrInsertComputed(block, splitEntries);
  const wanted = [...Map.groupBy(breaches, ({ rule }) => rule)]
    .flatMap(([rule, all]) => severityOf(rule, options) ? all.slice(0, MAX_PER_RULE_AND_FILE) : [])
    .map((breach) => ({
      ...breach,
      at: typeof breach.at === "number" ? breach.at : offsetOf(frontmatter!, breach.at, entriesOf),
    }))
    .sort((a, b) => a.at - b.at);
  if (wanted.length === 0) return [];
  // A credential may start before the excerpt, or end after it.
  const shown = (from: number, to: number): string => {
    const first = Math.max(start, from - REDACTION_MARGIN);
    return redact(text.slice(first, Math.min(next?.index ?? text.length, to + REDACTION_MARGIN))).slice(
      from - first,
      to - first,
    );
  };
  const hasPrivateKey = text.includes("PRIVATE KEY");
  const lineEnd = /\r\n?|\n/g;
  let [line, start] = [1, text.startsWith("\uFEFF") ? 1 : 0];
  let next = lineEnd.exec(text);
  return wanted.map(({ rule, message, at }) => {
    for (; next && lineEnd.lastIndex <= at; next = lineEnd.exec(text)) [line, start] = [line + 1, lineEnd.lastIndex];
    const from = characterStart(text, Math.max(start, at - EXCERPT_LEAD));
    const to = characterStart(text, Math.min(next?.index ?? text.length, from + EXCERPT_WIDTH));
    const column = (origin: number): number => countCodePoints(text.slice(origin, at)) + 1;
    // A private key's lines cannot be recognised one by one.
    const excerpt = to > from && !(hasPrivateKey && /[A-Za-z\d+/]{20}/.test(text.slice(from, to)))
      ? { text: shown(from, to), column: column(from) }
      : undefined;
    const { fix } = RULES[rule];
    const finding = {
      rule,
      severity: severityOf(rule, options)!,
      path,
      line,
      column: column(start),
      message: redact(message),
      fix,
      excerpt,
    };
    return detached(finding);
  });
}

export function compareFindings(a: Finding, b: Finding): number {
  return compareText(a.path, b.path) || a.line - b.line || a.column - b.column || compareText(a.rule, b.rule) ||
    compareText(a.message, b.message);
}
