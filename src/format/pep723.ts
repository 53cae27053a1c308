// Inline script metadata (PEP 723).
import { parse, stringify, TomlError, type TomlTable } from "smol-toml";
import { Refusal } from "../shared/errors.ts";
import { isMapping } from "./yaml.ts";

export class MetadataError extends Refusal {
  constructor(message: string, readonly line: number) {
    super(message);
  }
}

export interface ScriptMetadata extends TomlTable {
  dependencies: string[];
}

const OPENING = "# /// script";
const REQUIREMENT = /^\s*[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?\s*(?:\[[\w.,\s-]*\]\s*)?(?:$|[(;@]|[<>]|[=!~]=)/;

/** The script's metadata, or undefined when it has none. Throws a MetadataError when it is malformed. */
export function readScriptMetadata(script: string): ScriptMetadata | undefined {
  if (!script.includes(OPENING)) return undefined;
  const lines = script.replace(/^\uFEFF/, "").split(/\r\n|\r|\n/).map((line) => line.trimEnd());
  const open = lines.indexOf(OPENING);
  if (open < 0) return undefined;
  let end = open + 1;
  while (/^#(?: |$)/.test(lines[end] ?? "")) end++;
  const close = lines.lastIndexOf("# ///", end - 1);
  if (close <= open) throw new MetadataError('the block has no closing "# ///" line', open + 1);
  const second = lines.indexOf(OPENING, close);
  if (second >= 0) throw new MetadataError("a script may have only one block", second + 1);

  let table: TomlTable;
  try {
    table = parse(lines.slice(open + 1, close).map((line) => line.slice(2)).join("\n"));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new MetadataError(error.message.split("\n")[0], open + 1 + error.line);
  }
  const { dependencies = [], "requires-python": python = "" } = table;
  if (
    !Array.isArray(dependencies) || !dependencies.every((item) => typeof item === "string" && REQUIREMENT.test(item))
  ) {
    throw new MetadataError('dependencies must be a list of requirements, such as "requests>=2"', open + 1);
  }
  if (typeof python !== "string" || !/^\s*(?:$|[<>]|[=!~]=)/.test(python)) {
    throw new MetadataError('requires-python must be a version range, such as ">=3.11"', open + 1);
  }
  return { ...table, dependencies: dependencies as string[] };
}

function mergeValues(first: unknown, second: unknown, key: string): unknown {
  if (first === undefined || JSON.stringify(first) === JSON.stringify(second)) return second;
  if (key === "requires-python") {
    return [...new Set(`${first},${second}`.split(",").map((part) => part.trim()))].filter(Boolean).join(",");
  }
  if (Array.isArray(first) && Array.isArray(second)) {
    return [...new Map([...first, ...second].map((item) => [JSON.stringify(item), item])).values()];
  }
  if (!isMapping(first) || !isMapping(second)) {
    throw new Refusal(`Cannot merge the PEP 723 metadata: the scripts give ${key} different values`);
  }
  const merged = new Map(Object.entries(first));
  for (const [inner, value] of Object.entries(second)) {
    merged.set(inner, mergeValues(merged.get(inner), value, key ? `${key}.${inner}` : inner));
  }
  return Object.fromEntries(merged);
}

/** One block with every constraint of every script, so that the resolver, not the order, settles a conflict. */
export function mergeMetadata(blocks: ScriptMetadata[]): string {
  const merged = blocks.reduce<unknown>((sum, block) => mergeValues(sum, block, ""), {});
  return [OPENING, ...stringify(merged).trimEnd().split("\n").map((line) => `# ${line}`.trimEnd()), "# ///", ""].join(
    "\n",
  );
}
