// Validates the skills that the scan found, those it could not serve too.
import picomatch from "picomatch";
import { basename, isAbsolute, join, relative } from "node:path";
import { textField } from "../format/frontmatter.ts";
import { SkillFolder } from "../library/guard.ts";
import type { Library } from "../library/library.ts";
import { candidates, openSkill } from "../library/lookup.ts";
import { ownerOf, throughRoot } from "../library/placement.ts";
import { readSkillHead, readSkillText } from "../library/skill.ts";
import type { Folder } from "../library/folder.ts";
import type { Tree } from "../library/tree.ts";
import { writeAtomic } from "../shared/atomic.ts";
import { attempt, Refusal } from "../shared/errors.ts";
import { toSlashes } from "../shared/paths.ts";
import { detached, quote } from "../shared/text.ts";
import { sleep } from "../shared/time.ts";
import { redact } from "./credentials.ts";
import { toFindings } from "./findings.ts";
import { type LintOptions, readsContent, severityOf } from "./rules.ts";
import { type LintContext, lintSkill, type SkillReport } from "./skill.ts";

export interface LintReport extends Pick<SkillReport, "findings" | "envFiles"> {
  skills: number;
  fixed: { path: string; diff: string }[];
  /** Roots in which the scan found no skill. */
  emptyRoots: string[];
}

interface Subject {
  tree: Tree;
  found: Folder;
}

function subjectsOf(library: Library): Subject[] {
  library.current();
  const all = library.trees.flatMap((tree) =>
    tree.folders.values().filter((found) => !!(found.file ?? found.unreadable)).map((found) => ({ tree, found }))
      .toArray()
  );
  return [...Map.groupBy(all, ({ found }) => found.real).values()].map(([first]) => first);
}

/** A skill's own files, without its overlay or nested skills, whether or not it can be served. */
function folderOf({ tree, found }: Subject): SkillFolder {
  return new SkillFolder(found.skill ?? tree.standInFor(found), undefined, [], (dir) => !tree.folders.get(dir)?.file);
}

async function fix(
  library: Library,
  folder: SkillFolder,
  text: string,
  { options, show }: LintContext,
): Promise<[string, string] | undefined> {
  const { fixSkillFile } = await import("./fix.ts");
  const fixed = attempt(() => fixSkillFile(text, basename(folder.skill.dir), (rule) => !!severityOf(rule, options))) ??
    text;
  if (fixed === text) return undefined;
  // A linked SKILL.md is repaired where it really is, and only if that was given too.
  const real = Deno.realPathSync(folder.skill.file);
  const owner = ownerOf(real, library.placedRoots);
  const file = owner ? throughRoot(owner, real) : attempt(() => folder.target([folder.fileName]));
  if (!file) return undefined;
  if (options.fix === "write") writeAtomic(file, fixed, Deno.statSync(file).mode ?? undefined);
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import("diff");
  const path = show(folder.fileName)!;
  const diff = createTwoFilesPatch(`a/${path}`, `b/${path}`, text, fixed, undefined, undefined, {
    context: 2,
    headerOptions: FILE_HEADERS_ONLY,
  });
  return [fixed, redact(diff ?? "")];
}

async function lintSubjects(library: Library, subjects: Subject[], options: LintOptions): Promise<LintReport> {
  const globs = options.ignore.map((glob) => glob.replace(/^\.\/|\/$/g, "")).filter(Boolean)
    .flatMap((glob) => glob.includes("/") ? glob : `**/${glob}`);
  const [isIgnored, isIgnoredAbsolutely] = [globs, globs.filter(isAbsolute)]
    .map((some) => picomatch(some.flatMap((glob) => [glob, `${glob}/**`]), { dot: true }));
  const report: LintReport = { skills: 0, findings: [], envFiles: [], fixed: [], emptyRoots: [] };
  const read = options.fix || readsContent(options) ? readSkillText : readSkillHead;
  const shownRoots = new Map<Tree, string>();
  const firstWithName = new Map<string, string>();
  for (const subject of subjects.sort((a, b) => a.found.path < b.found.path ? -1 : 1)) {
    const folder = folderOf(subject);
    const { found, tree } = subject;
    const shownRoot = shownRoots.getOrInsertComputed(
      tree,
      () => toSlashes(relative(options.base ?? tree.root.path, tree.root.path)),
    );
    const shownDir = [shownRoot, folder.skill.path.slice(0, -folder.fileName.length - 1)];
    const show = (inner: string): string | undefined => {
      const path = [...shownDir, toSlashes(inner)].filter(Boolean).join("/");

      const isLeftOut = globs.length > 0 &&
        (isIgnored(path.replace(/^(?:\.\.\/)+/, "")) || isIgnoredAbsolutely(toSlashes(join(found.path, inner))));
      return isLeftOut ? undefined : path;
    };
    const path = show(folder.fileName);
    if (!path) continue;
    // Lets other calls in.
    if (++report.skills % 200 === 0 && !options.base) await sleep(0);
    // The scan gives no stamp to a file that must not or cannot be read.
    const cause = found.unreadable ?? (found.reading?.stamp === "" ? found.reading.problem : undefined);
    const isFresh = found.skill && library.config.refresh === "once";
    let text = cause
      ? undefined
      : attempt(() => read(folder.skill.file, isFresh ? { isFile: true, size: found.reading!.size } : undefined));
    const repaired = options.fix && text !== undefined && await fix(library, folder, text, { options, show });
    if (repaired) report.fixed.push({ path, diff: repaired[1] });
    if (repaired && options.fix === "write") text = repaired[0];
    const { findings, envFiles, frontmatter } = await lintSkill(folder, { options, show }, () => {
      if (cause) throw new Refusal(cause);
      return text ?? readSkillText(folder.skill.file);
    });
    for (const finding of findings) report.findings.push(finding);
    report.envFiles.push(...envFiles);

    if (!frontmatter || !textField(frontmatter, "description")) continue;
    const name = detached(textField(frontmatter, "name") ?? found.name).normalize("NFC");
    const first = firstWithName.getOrInsert(name, path);
    if (first === path) continue;
    const message = `The name ${quote(name)} is also used by ${first}`;
    report.findings.push(
      ...toFindings([{ rule: "duplicate-name", message, at: ["name"] }], { path, text, frontmatter }, options),
    );
  }
  return report;
}

/** For the command: every root is a path that was given. */
export async function lintRoots(library: Library, options: LintOptions): Promise<LintReport> {
  const report = await lintSubjects(library, subjectsOf(library), options);
  const isEmpty = (tree: Tree): boolean => !tree.folders.values().some(({ file }) => file !== undefined);
  return { ...report, emptyRoots: library.trees.filter(isEmpty).map((tree) => tree.root.path) };
}

/** For the tool: one served or skipped skill, or all of them. */
export async function lintServed(
  library: Library,
  name: string | undefined,
  options: LintOptions,
): Promise<LintReport> {
  const locate = ({ root, dir }: { root: Tree["root"]; dir: string }): Subject => {
    const tree = library.trees[library.roots.indexOf(root)];
    return { tree, found: tree.folders.get(dir)! };
  };
  const served = name === undefined ? [] : candidates(library, name).map(locate);
  if (served.length > 0) return await lintSubjects(library, served, options);
  const subjects = subjectsOf(library).filter((subject) => {
    const { skill } = folderOf(subject);
    return library.shelf.isAllowed(skill) && (name === undefined || subject.found.name === name || skill.path === name);
  });
  if (name !== undefined && subjects.length === 0) subjects.push(locate((await openSkill(library, name)).skill));
  return await lintSubjects(library, subjects, options);
}
