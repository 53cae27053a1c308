import type { SpecRule } from "../format/spec.ts";

export const PROFILES = ["default", "spec", "claude-upload"] as const;
export type Profile = typeof PROFILES[number];
export type Severity = "error" | "warning";

export interface Rule {
  /** What it reports. */
  summary: string;
  fix: string;
  /** In the order of PROFILES. */
  severities: readonly (Severity | "off")[];
  /** Needs more than the frontmatter. */
  readsContent?: true;
}

const ALWAYS = ["error", "error", "error"] as const;
const ADVICE = ["warning", "warning", "warning"] as const;
/** The spec is silent on these, so its profile does not fail on them. */
const DANGER = ["error", "warning", "error"] as const;
const SIX_KEYS = ["warning", "error", "error"] as const;
const UPLOAD = ["off", "off", "error"] as const;

const rule = (severities: Rule["severities"], summary: string, fix: string): Rule => ({ severities, summary, fix });
const contentRule = (...parts: Parameters<typeof rule>): Rule => ({ ...rule(...parts), readsContent: true });

const SPEC_RULES: Record<SpecRule, Rule> = {
  "file-name": rule(ADVICE, "The file is not named exactly SKILL.md", "Rename the file to SKILL.md"),
  "frontmatter": rule(
    ALWAYS,
    "Frontmatter is missing, unclosed, too large or not first",
    "Begin the file with fields between two --- lines",
  ),
  "yaml": rule(
    ALWAYS,
    "Frontmatter is not valid YAML",
    "Give each key once, with a plain space after its colon, and quote values that hold punctuation; --fix does what is plain",
  ),
  "name-missing": rule(ALWAYS, "There is no name", "Add a name equal to the folder's; --fix does so"),
  "name-format": rule(
    ALWAYS,
    "The name is not 1 to 64 lower-case letters, digits and single hyphens",
    "Use a name such as pdf-forms",
  ),
  "name-folder": rule(ALWAYS, "The name differs from the folder's", "Rename the folder, or change the name"),
  "description-missing": rule(
    ALWAYS,
    "There is no description",
    "Add a description: what the skill does, and when to use it",
  ),
  "description-cut": rule(
    DANGER,
    "An unquoted # cuts the description short",
    "Put the description in quotes, or the comment on its own line",
  ),
  "field-length": rule(
    ALWAYS,
    "description is over 1,024 characters, or compatibility is not 1 to 500",
    "Move detail into the body",
  ),
  "field-type": rule(
    ALWAYS,
    "A field of the spec has the wrong type",
    "Write it as the spec does; --fix joins an allowed-tools list",
  ),
  "metadata-type": rule(
    ALWAYS,
    "A metadata value is not a string",
    "Write it as a quoted string; --fix quotes numbers and booleans",
  ),
};

export const RULES = {
  "no-skills": rule(
    ALWAYS,
    "A path does not exist or holds no skill",
    "Give a skill, a file in one, or a folder of skills",
  ),
  "unreadable": rule(
    ALWAYS,
    "SKILL.md is not UTF-8, is over 2 MiB or cannot be read",
    "Save it as a UTF-8 text file that can be read",
  ),
  ...SPEC_RULES,
  "byte-order-mark": rule(
    ["warning", "warning", "error"],
    "A byte order mark, which some hosts reject",
    "Save the file as UTF-8 without a BOM",
  ),
  "misspelt-key": rule(SIX_KEYS, "A key that is nearly a known one", "Correct the spelling"),
  "unknown-key": rule(SIX_KEYS, "A key that neither the spec nor a host defines", "Move it under metadata"),
  "host-key": rule(
    ["off", "error", "error"],
    "A key that a host defines and the spec does not",
    "Remove it, or move it under metadata",
  ),
  "host-value": rule(["error", "off", "off"], "A host's true-or-false key has another value", "Write true or false"),
  "duplicate-name": rule(ADVICE, "Two skills have one name", "Rename one of them"),
  "body-size": contentRule(
    ADVICE,
    "The body is over 500 lines or about 5,000 tokens",
    "Move detail into files that the body links to",
  ),
  "broken-link": contentRule(
    ADVICE,
    "A relative link leads nowhere, or has the wrong letter case",
    "Correct the link, or add the file",
  ),
  "escaping-link": contentRule(
    ADVICE,
    "A relative link leaves the skill's folder",
    "Copy the file into the skill, or link to a URL",
  ),
  "hidden-text": contentRule(
    DANGER,
    "Unicode that reorders or smuggles text",
    "Delete the characters, and review the line",
  ),
  "invisible-character": contentRule(
    ADVICE,
    "A zero-width character outside emoji and joining scripts",
    "Delete the character",
  ),
  "credential": contentRule(
    DANGER,
    "A token, API key or private key in a text file",
    "Revoke it, and keep its successor in .env",
  ),
  "env-committed": contentRule(
    DANGER,
    "A .env that git tracks or does not ignore",
    "Add it to .gitignore; if tracked, git rm --cached it",
  ),
  "script-metadata": contentRule(
    DANGER,
    "Malformed PEP 723 metadata",
    'Write valid TOML between "# /// script" and "# ///"',
  ),
  "upload-name": rule(UPLOAD, "The name is not ASCII, or holds anthropic or claude", "Choose another name"),
  "upload-description": rule(UPLOAD, "The description holds < or >", "Remove the angle brackets"),
  "upload-size": contentRule(UPLOAD, "The skill is 30 MB or more", "Remove large files"),
} satisfies Record<string, Rule>;

export type RuleName = keyof typeof RULES;

export interface LintOptions {
  profile: Profile;
  disabled: RuleName[];
  /** Globs of paths to leave out. */
  ignore: string[];
  /** The folder that paths are given relative to; else each skill's root. */
  base?: string;
  fix?: "write" | "preview";
}

export interface Finding {
  rule: RuleName;
  severity: Severity;
  path: string;
  line: number;
  column: number;
  message: string;
  fix: string;
  /** The offending line, or the part of it around the column, with credentials removed. */
  excerpt?: { text: string; column: number };
}

/** Undefined for a rule that is off. */
export function severityOf(name: RuleName, options: LintOptions): Severity | undefined {
  const severity = RULES[name].severities[PROFILES.indexOf(options.profile)];
  return severity === "off" || options.disabled.includes(name) ? undefined : severity;
}

export const CONTENT_RULES = (Object.keys(RULES) as RuleName[]).filter((name) => (RULES[name] as Rule).readsContent);

export function readsContent(options: LintOptions): boolean {
  return CONTENT_RULES.some((name) => severityOf(name, options));
}
