// Edits JSON with comments by position. The library's own `modify` reformats neighbouring lines and can drop comments.
import {
  createScanner,
  findNodeAtLocation,
  type Node,
  parse,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { splice } from "../format/edit.ts";
import { Refusal } from "../shared/errors.ts";
import { lineEnding } from "../shared/text.ts";
import type { ConfigFormat } from "./config-file.ts";

const LENIENT = { allowTrailingComma: true, allowEmptyContent: true };

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))![0];
}

function render(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ").replaceAll(
    "\n",
    lineEnding(text) + indent,
  );
}

/** As the object's first property, which needs no change to any other line. */
function insert(text: string, object: Node, key: string, value: unknown): string {
  const [ending, outer] = [lineEnding(text), indentAt(text, object.offset)];
  const indent = outer + (/^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ");
  const property = `${ending}${indent}${JSON.stringify(key)}: ${render(text, value, indent)}`;
  const after = object.children!.length > 0 ? "," : object.length === 2 ? ending + outer : "";
  return splice(text, object.offset + 1, object.offset + 1, property + after);
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(node.offset + node.length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function remove(text: string, property: Node): string {
  const siblings = property.parent!.children!;
  const previous = siblings[siblings.indexOf(property) - 1];
  const [after, before] = [commaAfter(text, property), previous && commaAfter(text, previous)];
  if (after !== undefined) text = splice(text, after, after + 1, "");
  const lead = text.slice(0, property.offset);
  const end = property.offset + property.length;
  // The line end stays if it closes a comment on the line above, and more follows on this one.
  const staysOnLine = /\/\/.*\s*$/.test(lead.slice(-500)) && !/^[ \t]*[\r\n]/.test(text.slice(end));
  text = splice(text, staysOnLine ? property.offset : lead.trimEnd().length, end, "");
  return after === undefined && before !== undefined ? splice(text, before, before + 1, "") : text;
}

export const jsonc: ConfigFormat = {
  parse(text) {
    const errors: ParseError[] = [];
    const value = parse(text, errors, LENIENT);
    if (errors.length === 0) return value === undefined ? {} : JSON.parse(JSON.stringify(value));
    throw new Refusal(
      `it is not valid JSON (${
        printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&").toLowerCase()
      }) on line ${text.slice(0, errors[0].offset).split("\n").length}`,
    );
  },

  set(given, path, value) {
    const text = parseTree(given, [], LENIENT)
      ? given
      : `${given}${/[^\n]$/.test(given) ? lineEnding(given) : ""}{}${lineEnding(given)}`;
    const root = parseTree(text, [], LENIENT)!;
    const depth = path.findLastIndex((_, index) => findNodeAtLocation(root, path.slice(0, index + 1))) + 1;
    const node = findNodeAtLocation(root, path.slice(0, depth))!;
    if (depth < path.length) {
      return insert(
        text,
        node,
        path[depth],
        path.slice(depth + 1).reduceRight((inner, key) => ({ [key]: inner }), value),
      );
    }
    if (value === undefined) return remove(text, node.parent!);
    return splice(text, node.offset, node.offset + node.length, render(text, value, indentAt(text, node.offset)));
  },
};
