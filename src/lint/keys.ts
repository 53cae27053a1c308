// Frontmatter rules beyond the spec's own.
import { distance } from "fastest-levenshtein";
import { type Frontmatter, textField } from "../format/frontmatter.ts";
import { BOOLEAN_KEYS, HOST_KEYS, SPEC_KEYS } from "../format/keys.ts";
import type { Breach } from "../format/spec.ts";
import { quote } from "../shared/text.ts";
import type { RuleName } from "./rules.ts";

/** Short keys are one letter away from many real words, so only long or required ones are guessed at. */
function similarKeys(key: string): string[] {
  const fold = (text: string): string => text.toLowerCase().replace(/[-_ ]/g, "");
  const allowedEdits = (known: string): number =>
    known.length >= 10 ? 2 : known === "license" || known === "metadata" ? 1 : 0;
  const isScrambled = (known: string): boolean => [...fold(key)].sort().join() === [...known].sort().join();
  return [...SPEC_KEYS, ...HOST_KEYS].filter((known) =>
    distance(fold(key), fold(known)) <= allowedEdits(known) + Number(known === "name") || isScrambled(known)
  );
}

/** A library uses the same few keys throughout. */
const similar = new Map<string, string[]>();

function intendedKey(key: string, present: string[]): string | undefined {
  if (similar.size > 1000) similar.clear();
  return similar.getOrInsertComputed(key, similarKeys).find((known) => !present.includes(known));
}

export function* checkKeys(frontmatter: Frontmatter): Generator<Breach<RuleName>> {
  const keys = Object.keys(frontmatter.fields);
  for (const key of keys.filter((key) => !SPEC_KEYS.includes(key))) {
    const at = [key];
    const intended = HOST_KEYS.includes(key) ? undefined : intendedKey(key, keys);
    if (intended) {
      yield { rule: "misspelt-key", message: `The key ${quote(key)} is probably meant as ${quote(intended)}`, at };
    } else if (HOST_KEYS.includes(key)) {
      yield { rule: "host-key", message: `The key ${quote(key)} is not one of the spec's six`, at };
    } else {yield {
        rule: "unknown-key",
        message: `The key ${quote(key)} is not in the spec, and no host documents it`,
        at,
      };}
    if (BOOLEAN_KEYS.includes(key) && !/^(?:true|false|yes|no|on|off|1|0)$/i.test(textField(frontmatter, key) ?? "0")) {
      yield { rule: "host-value", message: `The value of ${quote(key)} is neither true nor false`, at };
    }
  }
  if (frontmatter.text.startsWith("\uFEFF")) {
    yield { rule: "byte-order-mark", message: "The file starts with a byte order mark", at: 0 };
  }
  if (/[^\x00-\x7f]|anthropic|claude/i.test(textField(frontmatter, "name") ?? "")) {
    yield {
      rule: "upload-name",
      message: 'An uploaded name must be ASCII, without "anthropic" or "claude"',
      at: ["name"],
    };
  }
  if (/[<>]/.test(textField(frontmatter, "description") ?? "")) {
    yield { rule: "upload-description", message: "An uploaded description must not hold < or >", at: ["description"] };
  }
}

export function* checkBodySize({ text, fences }: Frontmatter): Generator<Breach<RuleName>> {
  const body = text.slice(fences.bodyStart).trim();
  let lines = 1;
  for (let at = body.indexOf("\n"); at >= 0; at = body.indexOf("\n", at + 1)) lines++;
  const tokens = Math.round((body.length - (body.includes("\r") ? lines - 1 : 0)) / 4);
  if (lines <= 500 && tokens <= 5000) return;
  const message = `The body has ${lines} lines and about ${tokens} tokens: the spec advises at most 500 and 5000`;
  yield { rule: "body-size", message, at: fences.bodyStart };
}
