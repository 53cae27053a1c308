// Applies every rule to one skill.
import { basename, join } from "node:path";
import { type Frontmatter, readFrontmatter } from "../format/frontmatter.ts";
import { MetadataError, readScriptMetadata } from "../format/pep723.ts";
import { type Breach, checkSpec } from "../format/spec.ts";
import { listFolder } from "../library/files.ts";
import type { SkillFolder } from "../library/guard.ts";
import { entriesOf, statOf } from "../shared/disk.ts";
import { attempt, isExpected, messageOf } from "../shared/errors.ts";
import { MIB } from "../shared/limits.ts";

import { checkCredentials } from "./credentials.ts";
import { toFindings } from "./findings.ts";
import { checkBodySize, checkKeys } from "./keys.ts";
import type { FindPath } from "./links.ts";
import { type Finding, type LintOptions, readsContent, type RuleName } from "./rules.ts";
import { checkUnicode } from "./unicode.ts";

const MAX_TEXT_BYTES = 32 * MIB;
const UPLOAD_BYTES = 30_000_000;

export interface SkillReport {
  findings: Finding[];
  /** Findings that hold only if git would commit the file, which the worker cannot ask. */
  envFiles: { file: string; finding: Finding }[];
  frontmatter?: Frontmatter;
}

export interface LintContext {
  options: LintOptions;
  /** The path to show for a path in the skill; undefined when it is ignored. */
  show(path: string): string | undefined;
}

/** Compares names itself, so that the verdict is the same on file systems that ignore letter case. */
function pathFinder(dir: string): FindPath {
  const listings = new Map<string, Map<string, string[]>>();
  const fold = (name: string): string => name.normalize("NFC").toLowerCase();
  return (path) => {
    const found: string[] = [];
    for (const segment of path === "." ? [] : path.split("/")) {
      const folder = join(dir, ...found);
      const names = listings.getOrInsertComputed(
        folder,
        () => Map.groupBy(entriesOf(folder).map(({ name }) => name), fold),
      );
      const alike = names.get(fold(segment));
      if (!alike) return undefined;
      found.push(alike.find((name) => name.normalize("NFC") === segment) ?? alike[0]);
    }
    return statOf(join(dir, ...found)) && (found.join("/").normalize("NFC") || ".");
  };
}

function* checkScript(text: string): Generator<Breach<RuleName>> {
  try {
    readScriptMetadata(text);
  } catch (error) {
    if (!(error instanceof MetadataError)) throw error;
    const at = text.split("\n", error.line - 1).reduce((offset, line) => offset + line.length + 1, 0);
    yield { rule: "script-metadata", message: `The PEP 723 metadata is malformed: ${error.message}`, at };
  }
}

async function checkContent(path: string, text: string, start: number, find: FindPath): Promise<Breach<RuleName>[]> {
  const isPython = /\.py$/i.test(path) || /^#!.*\b(?:python|uv)/.test(text);
  const links = /\.(?:md|markdown)$/i.test(path)
    ? (await import("./links.ts")).checkLinks(text, start, path, find)
    : [];
  return [...checkUnicode(text), ...checkCredentials(text), ...isPython ? checkScript(text) : [], ...links];
}

async function lintAssets(
  folder: SkillFolder,
  { options, show }: LintContext,
  find: FindPath,
  report: SkillReport,
): Promise<number> {
  let bytes = folder.skill.reading.size;
  for (const folders = [""]; folders.length > 0;) {
    const dir = folders.pop()!;
    const listing = listFolder(folder, dir);
    for (const inner of listing?.folders ?? []) folders.push(inner);
    for (const name of listing?.envFiles ?? []) {
      const path = show(join(dir, name));
      const breach = {
        rule: "env-committed",
        message: `git would commit ${name}, and the secrets in it`,
        at: 0,
      } as const;
      const [finding] = path ? toFindings([breach], { path }, options) : [];
      if (finding) report.envFiles.push({ file: join(folder.skill.real, dir, name), finding });
    }
    for (const inner of listing?.files ?? []) {
      if (dir === "" && inner === folder.fileName) continue;
      const [path, located] = [show(inner), attempt(() => folder.locate(inner))];
      if (!/^evals\/|\.pyc$|\.DS_Store$/.test(inner)) bytes += located?.info.size ?? 0;
      if (!path || !located || located.info.size > MAX_TEXT_BYTES) continue;
      // Not strict: a token is as real in a Latin-1 file.
      const text = attempt(() => Deno.readTextFileSync(located.file));
      if (text === undefined || text.includes("\0")) continue;
      report.findings.push(...toFindings(await checkContent(inner, text, 0, find), { path, text }, options));
    }
  }
  return bytes;
}

function sentence(error: unknown): string {
  if (!isExpected(error)) throw error;
  return messageOf(error).replace(/^./, (first) => first.toUpperCase());
}

export async function lintSkill(folder: SkillFolder, context: LintContext, read: () => string): Promise<SkillReport> {
  const { options } = context;
  const report: SkillReport = { findings: [], envFiles: [] };
  let breaches: Breach<RuleName>[];
  let text: string | undefined;
  try {
    text = read();
    const frontmatter = report.frontmatter = readFrontmatter(text);
    breaches = [...checkSpec(frontmatter, basename(folder.skill.dir), folder.fileName), ...checkKeys(frontmatter)];
  } catch (error) {
    breaches = [{ rule: text === undefined ? "unreadable" : "frontmatter", message: sentence(error), at: 0 }];
  }

  const { frontmatter } = report;
  if (readsContent(options)) {
    const find = pathFinder(folder.skill.dir);
    breaches = breaches.concat(
      await checkContent(folder.fileName, text ?? "", frontmatter?.fences.bodyStart ?? 0, find),
    );
    if (frontmatter) breaches.push(...checkBodySize(frontmatter));
    const bytes = await lintAssets(folder, context, find, report);
    if (bytes >= UPLOAD_BYTES) {
      breaches.push({
        rule: "upload-size",
        message: `The skill has ${bytes} bytes: an upload must be under 30 MB`,
        at: 0,
      });
    }
  }
  report.findings.push(...toFindings(breaches, { path: context.show(folder.fileName)!, text, frontmatter }, options));
  return report;
}
