// What the script runner needs to know of a skill. The runner itself is outside the sandbox, and reads no skill file.
import { dirname, join, posix } from "node:path";
import { NOTE_FOLDERS } from "../format/note.ts";
import { readScriptMetadata, type ScriptMetadata } from "../format/pep723.ts";
import { tempBeside, writeAtomic, writeNew } from "../shared/atomic.ts";
import { chunksOf, entriesOf, readInto, realOf, stampOf, statOf } from "../shared/disk.ts";
import { attempt, messageOf, Refusal } from "../shared/errors.ts";
import { keyOf } from "../shared/hash.ts";
import { LIMITS } from "../shared/limits.ts";
import { splitSkillPath } from "../shared/paths.ts";
import { quote } from "../shared/text.ts";
import { readEnv } from "./env-file.ts";
import { findFile, walk } from "./files.ts";
import type { SkillFolder } from "./guard.ts";

export interface Script {
  skill: string;
  skillDir: string;
  /** Where imports are looked for: the skill's folder, then its overlay. */
  importDirs: string[];
  isProtected: boolean;
  /** The user added files other than notes, so the skill is whole only in its copy. */
  isSplit: boolean;
  path: string;
  file: string;
  firstLine: string;
  isBinary: boolean;
  isExecutable: boolean;
  variables: Record<string, string>;
  metadata?: ScriptMetadata;
  /** The nearest package.json, when it has dependencies: its folder in the skill, and a key for its content. */
  npmPackage?: { folder: string; key: string };
}

function packageOf(folder: SkillFolder, path: string): Script["npmPackage"] {
  const dir = posix.dirname(path);
  const textOf = (name: string): string | undefined => {
    const located = folder.locate(posix.join(dir, name));
    return located && Deno.readTextFileSync(located.file).replace(/^\uFEFF/, "");
  };
  const manifest = textOf("package.json");
  if (manifest === undefined) return dir === "." ? undefined : packageOf(folder, dir);
  const parsed = attempt(() => JSON.parse(manifest));
  if (!parsed) throw new Refusal(`${posix.join(dir, "package.json")} of skill ${quote(folder.name)} is not valid JSON`);
  const { dependencies, devDependencies, optionalDependencies } = parsed;
  if (Object.keys({ ...dependencies, ...devDependencies, ...optionalDependencies }).length === 0) {
    return dir === "." ? undefined : packageOf(folder, dir);
  }
  return { folder: dir, key: keyOf(manifest + textOf("package-lock.json")) };
}

export async function describeScript(folder: SkillFolder, given: string): Promise<Script> {
  if (/\s/.test(given) && !attempt(() => findFile(folder, given))) {
    throw new Refusal(
      `Skill ${quote(folder.name)} has no file ${quote(given)}: give only the script's path, and its arguments apart`,
    );
  }
  const { path, file, info } = findFile(folder, given);
  using opened = Deno.openSync(file);
  const head = new TextDecoder().decode(readInto(opened, new Uint8Array(Math.min(info.size, LIMITS.writeBytes))));
  const firstLine = /^[^\n]{0,500}/.exec(head)![0];
  const isBinary = head.slice(0, 1000).includes("\0") && !firstLine.startsWith("#!");
  const isPython = /\.py$/i.test(path) || /^#!.*\b(?:python[\d.]*|uv)\b/.test(firstLine);
  let metadata: ScriptMetadata | undefined;
  try {
    metadata = isPython ? readScriptMetadata(head) : undefined;
  } catch (error) {
    throw new Refusal(`The PEP 723 metadata of ${folder.name}:${path} is malformed: ${messageOf(error)}`);
  }
  const isJavaScript = /\.[cm]?[jt]s$/i.test(path) || /^#!.*\b(?:node|deno|bun|tsx)\b/.test(firstLine);
  return {
    skill: folder.name,
    skillDir: folder.skill.dir,
    importDirs: folder.layers.map((layer) => layer.dir),
    isProtected: folder.overlay !== undefined,
    isSplit: !!folder.overlay &&
      entriesOf(folder.overlay).some(({ name }) => !name.startsWith(".") && !NOTE_FOLDERS.includes(name)),
    path,
    file,
    firstLine,
    isBinary,
    isExecutable: ((info.mode ?? 0o111) & 0o111) !== 0,
    variables: await readEnv(folder),
    metadata,
    npmPackage: isJavaScript ? packageOf(folder, path) : undefined,
  };
}

/** A folder inside the skill, for a script to work in. */
export function workingFolder(folder: SkillFolder, given: string): string {
  const segments = splitSkillPath(given);
  for (const layer of folder.layers) {
    const dir = join(layer.dir, ...segments);
    const real = realOf(dir);
    if (real && folder.holds(layer, real) && statOf(dir)?.isDirectory) return dir;
  }
  throw new Refusal(`Cannot work in ${quote(given)}: skill ${quote(folder.name)} has no such folder`);
}

/**
 * An executable copy of the skill and its overlay, without secrets. Dependencies can be installed there, which a
 * protected skill's own folder must never see.
 */
export function mirrorSkill(folder: SkillFolder, dataHome: string): string {
  const mirror = join(dataHome, "runs", keyOf(folder.overlay ?? folder.skill.real));
  // What was copied, from which version. Files that the installer or a script made there are not ours to remove.
  const recorded = attempt(() => Deno.readTextFileSync(`${mirror}.json`));
  const copied = new Map<string, string>(attempt(() => JSON.parse(recorded!)));
  const sources = walk(folder).flatMap((path) =>
    [attempt(() => folder.locate(path))].filter((source) => source !== undefined)
  ).toArray();
  const stamps = new Map(sources.map(({ path, info }) => [path, stampOf(info)]));
  for (const path of copied.keys()) if (!stamps.has(path)) attempt(() => Deno.removeSync(join(mirror, path)));
  for (const { path, file } of sources) {
    const copy = join(mirror, path);
    if (copied.get(path) === stamps.get(path) && statOf(copy)) continue;
    Deno.mkdirSync(dirname(copy), { recursive: true, mode: 0o700 });
    const temp = tempBeside(copy);
    writeNew(temp, chunksOf(file), 0o700);
    Deno.renameSync(temp, copy);
  }
  const record = JSON.stringify([...stamps]);
  if (record !== recorded) writeAtomic(`${mirror}.json`, record);
  return mirror;
}
