import MarkdownIt, { type Token } from "markdown-it";
import { posix } from "node:path";
import type { Breach } from "../format/spec.ts";
import { attempt } from "../shared/errors.ts";
import { quote } from "../shared/text.ts";
import type { RuleName } from "./rules.ts";

/** Finds more than Markdown does, but quickly. The parser only runs to confirm a link that would be reported. */
const MAYBE_LINK =
  /\](?:\(\s{0,20}|:[ \t]*)(?:<([^<>\n]{1,500})>|((?:[^\s()]|\([^\s()]{0,100}\)){1,500}))|\b(?:href|src)=["']?((?<=["'])[^"'\n]{1,500}|[^\s"'>]{1,500})/g;
/** URLs, anchors, absolute paths, template variables, and stand-ins such as `(url)` or `(...)`. */
const NOT_A_FILE = /^(?:[a-z][a-z\d+.-]*:|[#/?~@]|\.{3}|…|[a-z_-]+$|[A-Z_]*(?:URL|LINK)[A-Z_]*$)|[{}$<>*[\]]/;

const markdown = new MarkdownIt({ html: true });
markdown.normalizeLink = (url: string): string => url;

/** The spelling that a path has in the skill, when it is there in any letter case. */
export type FindPath = (path: string) => string | undefined;

function judge(target: string, from: string, find: FindPath): Omit<Breach<RuleName>, "at"> | undefined {
  if (NOT_A_FILE.test(target) || /^[a-z]+:/i.test(target)) return undefined;
  const written = markdown.utils.unescapeAll(target).replace(/[#?].*/, "");
  const path = (attempt(() => decodeURIComponent(written)) ?? written).normalize("NFC");
  const inside = (base: string): string => posix.join(base, path).replace(/\/$/, "");
  const beside = inside(posix.dirname(from));
  if (/^\.\.(?:\/|$)/.test(beside)) {
    return { rule: "escaping-link", message: `The link ${quote(target)} leaves the skill` };
  }
  // The spec advises paths from the skill's top, and Markdown viewers start from the file: either will do.
  const places = [beside, inside(".")];
  if (places.some((place) => find(place) === place)) return undefined;
  const actual = places.map(find).find(Boolean);
  const problem = actual ? `has the wrong letter case: the file is ${quote(actual)}` : "leads to no file";
  return { rule: "broken-link", message: `The link ${quote(target)} ${problem}` };
}

/** The targets that are really links, and not code, comments or plain text, on each range of lines. */
function linkFinder(text: string): (line: number) => Map<string, number> | undefined {
  const [blocks, context]: [Token[], Record<string, unknown>] = [[], {}];
  markdown.block.parse(text.replace(/\r\n?/g, "\n"), markdown, context, blocks);
  const byLine = new Map<number, Token[]>();
  let range = [0, 0];
  for (const block of blocks) {
    // A table's cells have no lines of their own.
    range = block.map ?? range;
    if (block.type !== "inline" && block.type !== "html_block") continue;
    const shared = byLine.get(range[0]) ?? [];
    shared.push(block);
    for (let line = range[0]; line < range[1]; line++) byLine.set(line, shared);
  }
  const targetsOf = (token: Token): string[] =>
    token.type.startsWith("html")
      ? [...token.content.replace(/<!--[^]*?(?:-->|$)/g, "").matchAll(MAYBE_LINK)].flatMap((match) => match[3] ?? [])
      : [String(token.attrGet("href") ?? token.attrGet("src") ?? "")];
  const inlineOf = (block: Token): Token[] => {
    const tokens: Token[] = [];
    if (block.type === "inline") markdown.inline.parse(block.content, markdown, context, tokens);
    return block.type === "inline" ? tokens : [block];
  };
  const references = Object.values(context.references ?? {}) as { href: string }[];
  const count = (targets: string[]): Map<string, number> =>
    new Map([...Map.groupBy(targets, String)].map(([key, all]) => [key, all.length]));
  const defined = count(references.map(({ href }) => href));
  const parsed = new Map<Token[], Map<string, number>>();
  const isCode = (line: number): boolean => codeLines.has(line);
  const codeLines = new Set(
    blocks.filter(({ type }) => type === "fence" || type === "code_block")
      .flatMap(({ map }) => Array.from({ length: map![1] - map![0] }, (_, index) => map![0] + index)),
  );
  return (line) => {
    const here = byLine.get(line);
    if (!here) return isCode(line) ? undefined : defined;
    return parsed.getOrInsertComputed(here, () => count(here.flatMap(inlineOf).flatMap(targetsOf)));
  };
}

/** `start` is where the Markdown begins in the file. */
export function* checkLinks(file: string, start: number, from: string, find: FindPath): Generator<Breach<RuleName>> {
  const text = file.slice(start);
  const suspects = text.matchAll(MAYBE_LINK).flatMap((match) => {
    const target = match[1] ?? match[2] ?? match[3];
    const breach = judge(target, from, find);
    return breach ? [{ match, target, breach }] : [];
  }).toArray();
  if (suspects.length === 0) return;
  // What follows the last suspect's paragraph cannot change what it is.
  const paragraphEnd = text.indexOf("\n\n", suspects.at(-1)!.match.index);
  const linksAt = linkFinder(paragraphEnd < 0 ? text : text.slice(0, paragraphEnd));
  let [line, counted] = [0, 0];
  for (const { match, target, breach } of suspects) {
    line += text.slice(counted, match.index).match(/\r\n?|\n/g)?.length ?? 0;
    counted = match.index;
    const isFootnote = match[0].startsWith("]:") && /\[\^[^\]]*$/.test(text.slice(Math.max(0, counted - 50), counted));
    const links = isFootnote ? undefined : linksAt(line);
    const key = match[3] ?? markdown.utils.unescapeAll(target);
    if (!links?.get(key)) continue;
    links.set(key, links.get(key)! - 1);
    yield { ...breach, at: start + match.index + match[0].lastIndexOf(target) };
  }
}
