// The only importer of the YAML library.
import * as yaml from "js-yaml";
import { Refusal } from "../shared/errors.ts";
import { LIMITS } from "../shared/limits.ts";

export type Mapping = Record<string, unknown>;

export class YamlError extends Error {
  constructor(message: string, readonly offset: number) {
    super(message);
  }
}

export interface YamlDocument {
  /** As a YAML 1.2 reader sees it. */
  value: unknown;
  /** The same, but numbers that would not print as they were typed (`1.10`, `0042`) stay text. */
  asWritten: unknown;
}

export function isMapping(value: unknown): value is Mapping {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function eventsOf(source: string): yaml.Event[] {
  return yaml.parseEvents(source, { maxDepth: LIMITS.yamlDepth });
}

/** Aliases share values, so a short document can stand for a huge or endless one. */
function assertBounded(document: unknown): void {
  let room = 4 * LIMITS.frontmatterBytes;
  const measure = (value: unknown, depth: number): void => {
    room -= typeof value === "string" ? value.length + 1 : 1;
    if (room < 0 || depth > LIMITS.yamlDepth) throw new Refusal("YAML aliases expand past the limit of 256 KiB");
    if (typeof value !== "object" || value === null) return;
    for (const part of Object.entries(value).flat()) measure(part, depth + 1);
  };
  measure(document, 0);
}

const numbersAsWritten = yaml.CORE_SCHEMA.withTags([yaml.intCoreTag, yaml.floatCoreTag].map((tag) => ({
  ...tag,
  resolve: (source: string, isExplicit: boolean, name: string): unknown => {
    const number = tag.resolve(source, isExplicit, name);
    return number === yaml.NOT_RESOLVED || String(number) === source ? number : source;
  },
})));

/** Throws a YamlError for bad syntax, and a Refusal past a limit. */
export function parseYaml(source: string): YamlDocument {
  try {
    const events = eventsOf(source);
    const aliases = events.filter((event) => event.type === yaml.EVENT_ID.ALIAS).length;
    if (aliases > LIMITS.yamlAliases) {
      throw new Refusal(`YAML has ${aliases} aliases: the limit is ${LIMITS.yamlAliases}`);
    }
    const documents = yaml.constructFromEvents(events, { source });
    if (documents.length > 1) throw new YamlError("more than one document", 0);
    if (aliases > 0) assertBounded(documents[0]);
    const hasNumber = events.some((event) =>
      event.type === yaml.EVENT_ID.SCALAR && /[\d.+-]/.test(source[event.valueStart] ?? "")
    );
    const [asWritten] = hasNumber ? yaml.constructFromEvents(events, { source, schema: numbersAsWritten }) : documents;
    return { value: documents[0], asWritten };
  } catch (error) {
    if (!(error instanceof yaml.YAMLException)) throw error;
    if (error.reason.includes("maxDepth")) throw new Refusal(`YAML nests deeper than the limit of ${LIMITS.yamlDepth}`);
    throw new YamlError(error.reason, error.mark?.position ?? 0);
  }
}

/** Whether this text, unquoted, is a string rather than a number, a boolean or null. */
export function isPlainString(text: string): boolean {
  return typeof yaml.CORE_SCHEMA.resolveImplicitScalarTag(text).value === "string";
}

export interface YamlNode {
  kind: "plain" | "quoted" | "block" | "flow" | "collection" | "alias";
  /** A scalar's text, without quotes. A collection has only a start. */
  start: number;
  end: number;
  depth: number;
  isKey: boolean;
  inFlow: boolean;
  /** Has an anchor or a tag. */
  decorated: boolean;
}

/** Where each node of a valid document lies, in order. */
export function locateNodes(source: string): YamlNode[] {
  const { DOCUMENT, POP, ALIAS, SCALAR, MAPPING } = yaml.EVENT_ID;
  const nodes: YamlNode[] = [];
  const open: { isMapping: boolean; isFlow: boolean; count: number }[] = [];
  for (const event of eventsOf(source)) {
    if (event.type === POP) open.pop();
    if (event.type === POP || event.type === DOCUMENT) continue;
    const parent = open.at(-1);
    const place = {
      depth: open.length,
      isKey: !!parent?.isMapping && parent.count++ % 2 === 0,
      inFlow: !!parent?.isFlow,
      decorated: event.type === ALIAS || event.anchorStart >= 0 || event.tagStart >= 0,
    };
    if (event.type === ALIAS) nodes.push({ kind: "alias", start: event.anchorStart, end: event.anchorEnd, ...place });
    else if (event.type === SCALAR) {
      const { PLAIN, LITERAL_BLOCK } = yaml.SCALAR_STYLE;
      const kind = event.style === PLAIN ? "plain" : event.style < LITERAL_BLOCK ? "quoted" : "block";
      nodes.push({ kind, start: event.valueStart, end: event.valueEnd, ...place });
    } else {
      const isFlow = event.style === yaml.COLLECTION_STYLE.FLOW;
      nodes.push({ kind: isFlow ? "flow" : "collection", start: event.start, end: event.start, ...place });
      open.push({ isMapping: event.type === MAPPING, isFlow, count: 0 });
    }
  }
  return nodes;
}

/** Writes YAML that the strictest skill readers accept: each scalar on one line, and no `---` anywhere. */
export function dumpYaml(value: unknown, forceQuotes = false): string {
  return yaml.dump(value, {
    forceQuotes,
    lineWidth: -1,
    noRefs: true,
    quoteStyle: "double",
    transform: (documents) =>
      yaml.visit(documents, (node) => {
        if (node.kind === "scalar" && /[\r\n\t]|---|^\?/.test(node.value)) node.style = yaml.SCALAR_STYLE.DOUBLE_QUOTED;
      }),
  }).replaceAll("---", "--\\x2d");
}

export function quoteYaml(text: string): string {
  return dumpYaml(text, true).trimEnd();
}
