import { Refusal } from "../shared/errors.ts";
import { detached, oneLine } from "../shared/text.ts";
import { type Frontmatter, keyInAnyCase, readFrontmatter, textField } from "./frontmatter.ts";
import { checkSpec } from "./spec.ts";
import { isMapping, type Mapping } from "./yaml.ts";

/** What is known of a skill without its body. Plain data: it is cached as JSON. */
export interface Header {
  name: string;
  description: string;
  license?: string;
  allowedTools?: string[];
  metadata?: Mapping;
  /** Other text that says when the skill applies. */
  triggers?: string;
  argumentHint?: string;
  argumentNames?: string[];
  userOnly?: true;
  modelOnly?: true;
  warnings?: string[];
}

const MAX_WARNINGS = 8;
const MAX_USABLE_NAME = 256;
const TRIGGER_KEY = /^(?:when[_-]to[_-]use|tags|keywords|triggers?)$/;

function flatten(value: unknown): string[] {
  if (value === null || value === undefined) return [];
  return typeof value === "object" ? Object.values(value).flatMap(flatten) : [String(value)];
}

/** Splits at spaces and commas, but not inside `Bash(git add *)`. */
export function splitWords(value: unknown): string[] | undefined {
  if (typeof value === "string") return value.match(/(?:\([^()]*\)|[^\s,])+/g) ?? undefined;
  return Array.isArray(value) ? flatten(value) : undefined;
}

function triggersOf(fields: Mapping): string | undefined {
  const entries = [...Object.entries(fields), ...Object.entries(isMapping(fields.metadata) ? fields.metadata : {})];
  return entries.filter(([key]) => TRIGGER_KEY.test(key)).flatMap(([, value]) => flatten(value)).join(", ") ||
    undefined;
}

function inAnyCase(frontmatter: Frontmatter, key: string): string | undefined {
  return textField(frontmatter, keyInAnyCase(frontmatter.fields, key));
}

/** The forgiving reader. It throws a Refusal, with the cause, only for a skill that cannot be served. */
export function readHeader(text: string, folder: string, fileName: string): Header {
  const frontmatter = readFrontmatter(text);
  const { fields } = frontmatter;
  const description = inAnyCase(frontmatter, "description");
  if (!description) throw new Refusal("the description is missing or empty: add one to the frontmatter");
  const warnings = checkSpec(frontmatter, folder, fileName).slice(0, MAX_WARNINGS).map((breach) => breach.message);
  const name = inAnyCase(frontmatter, "name");
  const header: Header = {
    name: oneLine(name && name.length <= MAX_USABLE_NAME ? name : folder).normalize("NFC").toWellFormed(),
    description,
    license: textField(frontmatter, "license"),
    allowedTools: splitWords(fields["allowed-tools"] ?? fields.allowed_tools),
    metadata: isMapping(fields.metadata) ? fields.metadata : undefined,
    triggers: triggersOf(fields),
    argumentHint: textField(frontmatter, "argument-hint"),
    argumentNames: splitWords(fields.arguments),
    userOnly: /^(?:true|yes|on|1)$/i.test(textField(frontmatter, "disable-model-invocation") ?? "") || undefined,
    modelOnly: /^(?:false|no|off|0)$/i.test(textField(frontmatter, "user-invocable") ?? "") || undefined,
    warnings: warnings.length > 0 ? warnings : undefined,
  };
  return detached(header);
}
