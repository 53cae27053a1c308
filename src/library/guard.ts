// The one path guard. Deno checks where a link lies, not where it leads, so every path is also resolved here.
import { basename, dirname, join, relative, sep } from "node:path";
import type { Root } from "../config/types.ts";
import { entriesOf, eventualReal, lstatOf, realOf, statOf } from "../shared/disk.ts";
import { Refusal } from "../shared/errors.ts";
import { child, isHiddenName, isSecretName, isWithin, splitSkillPath } from "../shared/paths.ts";
import { quote } from "../shared/text.ts";
import type { Skill } from "./skill.ts";

/** The skill's own folder, or its overlay. */
export interface Layer {
  dir: string;
  real: string;
  isOverlay: boolean;
}

/** A regular file that may be read. */
export interface Located {
  path: string;
  file: string;
  info: Deno.FileInfo;
}

/** Whether a linked skill folder or SKILL.md must not be followed to `target`. */
export function escapesThroughLink(root: Root, rootReal: string, target: string): boolean {
  const isInside = isWithin(rootReal, target);
  if (root.kind === "git" && !isInside) return true;
  return (isInside ? relative(rootReal, target) : target).split(sep).some(isHiddenName);
}

export class SkillFolder {
  readonly layers: Layer[];
  #secrets?: Deno.FileInfo[];
  #mayHideSecret?: boolean;

  constructor(
    readonly skill: Skill,
    /** Set for a protected skill. */
    readonly overlay: string | undefined,
    readonly offLimits: string[],
    /** False for the folder of a nested skill that is filtered out. */
    readonly isServed: (dir: string) => boolean,
  ) {
    this.layers = [{ dir: skill.dir, real: skill.real, isOverlay: false }];
    const real = overlay && realOf(overlay);
    if (overlay && real) this.layers.push({ dir: overlay, real, isOverlay: true });
  }

  get name(): string {
    return this.skill.header.name;
  }

  get fileName(): string {
    return basename(this.skill.file);
  }

  /** Where changes go. */
  get writeLayer(): Layer {
    return this.overlay ? { dir: this.overlay, real: eventualReal(this.overlay), isOverlay: true } : this.layers[0];
  }

  /** Splits a path, and takes `user-skills/<name>/…` as tsoernes/skills-mcp's address for the overlay. */
  split(given: string): { path: string; segments: string[]; layers: Layer[] } {
    const segments = splitSkillPath(given);
    const path = segments.join("/");
    return this.overlay && path.startsWith(this.overlayPrefix)
      ? { path, segments: splitSkillPath(path.slice(this.overlayPrefix.length)), layers: this.layers.slice(1) }
      : { path, segments, layers: this.layers };
  }

  get overlayPrefix(): string {
    return `user-skills/${this.name}/`;
  }

  /** Whether a real path belongs to the layer and is not private. */
  holds(layer: Layer, real: string): boolean {
    if (!isWithin(layer.real, real)) return false;
    if (this.offLimits.some((folder) => isWithin(layer.real, folder) && isWithin(folder, real))) return false;
    let dir = layer.dir;
    return real.slice(layer.real.length).split(sep).filter(Boolean)
      .every((segment) => !isHiddenName(segment) && this.isServed(dir = child(dir, segment)));
  }

  /** Whether a plain file may be the `.env` under another name, so that a listing must look at each. */
  get mayHideSecret(): boolean {
    return this.#mayHideSecret ??= this.layers.some(({ dir }) => {
      const info = lstatOf(child(dir, ".env"));
      return !!info && (info.isSymlink || (info.isFile && (info.nlink ?? 1) > 1));
    });
  }

  /** A `.env` under another name: a hard link to it, or the target of a `.env` that is a symbolic link. */
  #isSecretFile(file: string, info: Deno.FileInfo): boolean {
    const secretsIn = (dir: string): Deno.FileInfo[] =>
      entriesOf(dir).filter(({ name }) => isSecretName(name)).flatMap(({ name }) => statOf(child(dir, name)) ?? []);
    const secrets = (info.nlink ?? 1) > 1
      ? [...this.layers.map((layer) => layer.dir), dirname(file)].flatMap(secretsIn)
      : this.#secrets ??= this.layers.flatMap((layer) => statOf(child(layer.dir, ".env")) ?? []);
    return secrets.some((secret) => secret.ino === info.ino && secret.dev === info.dev);
  }

  #private(path: string): Refusal {
    return new Refusal(
      `Cannot use path ${quote(path)}: it leads out of skill ${quote(this.name)}, or to a private file`,
    );
  }

  /** The file at this path, undefined if there is none, and a Refusal if it may not be read. */
  locate(given: string): Located | undefined {
    const { path, segments, layers } = this.split(given);
    for (const layer of layers) {
      const file = join(layer.dir, ...segments);
      const real = realOf(file);
      if (!real) continue;
      // The scan has judged where a linked SKILL.md may lead.
      if (file !== this.skill.file && !this.holds(layer, real)) throw this.#private(given);
      const info = Deno.statSync(file);
      if (info.isDirectory) throw new Refusal(`Cannot read ${quote(given)}: it is a folder; list the skill's files`);
      if (!info.isFile) throw new Refusal(`Cannot read ${quote(given)}: it is not a regular file`);
      if (this.#isSecretFile(file, info)) throw this.#private(given);
      return { path, file, info };
    }
  }

  /** Where a write to this path lands, with links resolved. With `keepLink`, a link itself is the target. */
  target(segments: string[], keepLink = false): string {
    const layer = this.writeLayer;
    const given = join(layer.dir, ...segments);
    const path = segments.join("/");
    if (segments.length === 0) throw new Refusal("The path is empty: give a file's path inside the skill");
    const real = keepLink ? child(eventualReal(dirname(given)), basename(given)) : eventualReal(given);
    if (!this.holds(layer, real)) throw this.#private(path);
    const target = join(layer.dir, relative(layer.real, real));
    // Resolving leaves only broken links behind, and creating a file through one could land anywhere.
    for (let part = keepLink ? dirname(target) : target; part.length > layer.dir.length; part = dirname(part)) {
      if (lstatOf(part)?.isSymlink) throw new Refusal(`Cannot write ${quote(path)}: it goes through a broken link`);
    }
    const info = lstatOf(target);
    if (info?.isFile && this.#isSecretFile(target, info)) throw this.#private(path);
    return target;
  }
}
