// The skills extension has hosts parse SKILL.md again and compare, with a reader that knows only part of YAML.
import { attempt } from "../shared/errors.ts";
import { countCodePoints } from "../shared/text.ts";
import { readFrontmatter } from "./frontmatter.ts";
import { checkSpec, SKILL_FILE } from "./spec.ts";
import { isPlainString, locateNodes, type Mapping, parseYaml, type YamlNode } from "./yaml.ts";

function isPortableNode(source: string, node: YamlNode, index: number, nodes: YamlNode[]): boolean {
  const text = source.slice(node.start, node.end);
  const spansLines = (from: number, to: number): boolean => /[\r\n]/.test(source.slice(from, to));
  if (node.decorated || (node.kind === "flow" && node.depth === 0)) return false;
  if (node.isKey && (node.kind === "flow" || node.kind === "collection" || text === "__proto__")) return false;
  if (node.isKey && node.kind === "plain" && !isPlainString(text)) return false;
  if (node.kind === "quoted") return !spansLines(node.start, node.end);
  if (node.kind === "block") {
    return !/[|>][+-]?\d[+-]?[ \t]*(?:#.*)?\r?\n$/.test(source.slice(nodes[index - 1].end, node.start));
  }
  if (node.kind === "plain") return node.inFlow ? node.start >= 0 : node.isKey ? !text.startsWith("?") : true;
  if (node.kind === "collection") return !node.inFlow;
  // A flow collection is on one line when that line is valid YAML by itself.
  return node.inFlow || attempt(() => parseYaml(/^[^\r\n]*/.exec(source.slice(node.start))![0])) !== undefined;
}

function isJson(value: unknown): boolean {
  if (typeof value === "number") return Number.isFinite(value) && !Object.is(value, -0);
  return typeof value !== "object" || value === null || Object.values(value).every(isJson);
}

/** The frontmatter exactly as a host will read it, or undefined for a skill that the official client would reject. */
export function portableFrontmatter(text: string, folder: string): Mapping | undefined {
  const frontmatter = readFrontmatter(text);
  const { strict, source, fences } = frontmatter;
  if (!strict || checkSpec(frontmatter, folder, SKILL_FILE).some(({ rule }) => rule !== "description-cut")) {
    return undefined;
  }
  const { name, description, compatibility = "-", license = "", metadata = {}, "allowed-tools": tools = "" } = strict;
  const isText = (value: unknown, limit = Infinity): boolean =>
    typeof value === "string" && countCodePoints(value) <= limit;
  const hasTypes = isText(description, 1024) && isText(compatibility, 500) && isText(license) && isText(tools) &&
    metadata;
  const isPlainLayout = /^---\r?\n$/.test(text.slice(fences.open, fences.yamlStart)) &&
    !/\r(?!\n)|^ *\t|^ *(?:- +)*\?|[\u2028\u2029\uFEFF]/m.test(source);
  const isPortable = hasTypes && isPlainLayout && typeof name === "string" && /^[a-z\d-]+$/.test(name) &&
    isJson(strict) &&
    locateNodes(source).every((node, index, nodes) => isPortableNode(source, node, index, nodes));
  return isPortable ? strict : undefined;
}
