import { dirname, join, relative, resolve } from "node:path";
import { isGranted } from "../../config/projects.ts";
import type { Root } from "../../config/types.ts";
import type { LintReport } from "../../lint/run.ts";
import { CONTENT_RULES, type Finding, type LintOptions, PROFILES, type RuleName, RULES } from "../../lint/rules.ts";
import { giveUpPermissions } from "../../sandbox/grants.ts";
import { Sandbox } from "../../sandbox/sandbox.ts";
import { lstatOf, statOf } from "../../shared/disk.ts";
import { UsageError } from "../../shared/errors.ts";
import { LIMITS } from "../../shared/limits.ts";
import { toSlashes } from "../../shared/paths.ts";
import { defineCommand } from "../command.ts";
import { withProgress } from "../terminal.ts";
import { choice } from "../values.ts";

/** The skill that a path lies in, looking no further up than its repository. */
function enclosingSkill(path: string): string | undefined {
  let folder = dirname(path);
  for (let level = 0; level < 2 * LIMITS.scanDepth && isGranted("read", folder); level++, folder = dirname(folder)) {
    if (["SKILL.md", "skill.md", "Skill.md", "SKILL.MD"].some((name) => lstatOf(join(folder, name)))) return folder;
    if (lstatOf(join(folder, ".git"))) break;
  }
}

async function lintFolders(folders: string[], options: LintOptions): Promise<LintReport> {
  const roots = [...new Set(folders)].map((path): Root => ({
    path,
    kind: "named",
    why: "given",
    protected: false,
    source: path,
  }));
  const readOnly = options.fix !== "write";
  const sandbox = new Sandbox({ roots, createIn: {}, include: [], exclude: [], refresh: "once", readOnly });
  return await sandbox.library.lintRoots(options).finally(() => sandbox.stop());
}

/** A folder is checked with all the skills below it; a file, or a folder with none, stands for the skill around it. */
async function lintPaths(paths: string[], options: LintOptions): Promise<LintReport> {
  const byKind = Object.groupBy(
    paths,
    (path) => !lstatOf(path) ? "missing" : statOf(path)?.isDirectory ? "folders" : "files",
  );
  const { missing = [], folders = [], files = [] } = byKind;
  const around = (inner: string[]): string[] => inner.flatMap((path) => enclosingSkill(path) ?? []);
  // Roots are settled before anything is repaired, so that a second pass cannot hide the first one's repairs.
  const inSkill = folders.filter((folder) => !lstatOf(join(folder, "SKILL.md")) && enclosingSkill(folder));
  const inner = inSkill.length > 0
    ? (await lintFolders(inSkill, { ...options, fix: undefined, ignore: ["*"] })).emptyRoots
    : [];
  const report = await lintFolders([
    ...folders.filter((folder) => !inner.includes(folder)),
    ...around([...files, ...inner]),
  ], options);

  const failure = (path: string, message: string): Finding => {
    const shown = toSlashes(relative(options.base!, path)) || ".";
    return {
      rule: "no-skills",
      severity: "error",
      path: shown,
      line: 1,
      column: 1,
      message,
      fix: RULES["no-skills"].fix,
    };
  };
  const failures = [
    ...missing.map((path) => failure(path, "This path does not exist")),
    ...report.emptyRoots.map((path) => failure(path, "There is no SKILL.md in or below this folder")),
  ];
  if (report.skills === 0 && failures.length === 0) {
    failures.push(failure(paths[0], "No skill was checked: this is in none, or all are ignored"));
  }
  return { ...report, findings: [...report.findings, ...options.disabled.includes("no-skills") ? [] : failures] };
}

export default defineCommand({
  usage: "[PATH…]",
  options: {
    "profile": { type: "string", value: "NAME", help: "default, spec or claude-upload" },
    "strict": { type: "boolean", help: "Fail on warnings too" },
    "disable": { type: "string", multiple: true, value: "RULE", help: "Turn a rule off" },
    "ignore": { type: "string", multiple: true, value: "GLOB", help: "Leave out matching files and folders" },
    "frontmatter-only": { type: "boolean", help: "Turn off the rules that read bodies and other files" },
    "format": { type: "string", value: "FORMAT", help: "text (default), json, sarif or github" },
    "fix": { type: "boolean", help: "Make the repairs that keep the author's meaning" },
    "dry-run": { type: "boolean", help: "With --fix, show the diff and change nothing" },
  },
  examples: [
    "validate",
    "validate skills/ --strict --format github",
    "validate --fix --dry-run",
    "validate --disable body-size --ignore 'drafts/**'",
  ],
  async run({ flags, args }) {
    const format = choice("--format", flags.format, ["text", "json", "sarif", "github"] as const) ??
      (flags.json ? "json" : "text");
    if (flags["dry-run"] && !flags.fix) throw new UsageError("--dry-run goes with --fix");
    const rules = Object.keys(RULES) as RuleName[];
    const disabled = (flags.disable ?? []).flatMap((list) => list.split(",")).map((name) =>
      choice("--disable", name.trim(), rules)!
    );
    const options: LintOptions = {
      profile: choice("--profile", flags.profile, PROFILES) ?? "default",
      disabled: [
        ...disabled,
        ...flags["frontmatter-only"] ? CONTENT_RULES : [],
      ],
      ignore: flags.ignore ?? [],
      base: Deno.cwd(),
      fix: flags.fix ? flags["dry-run"] ? "preview" : "write" : undefined,
    };
    giveUpPermissions({ run: true });
    const linting = withProgress(
      "Checking",
      lintPaths((args.length > 0 ? args : ["."]).map((path) => resolve(path)), options),
    );
    const [report, { verdictOf }, { printReport }] = await Promise.all([
      linting,
      import("../../lint/verdict.ts"),
      import("../lint-report.ts"),
    ]);
    const verdict = await verdictOf(report, flags.strict === true);
    printReport(verdict, report, format, options);
    return verdict.valid ? 0 : 1;
  },
});
