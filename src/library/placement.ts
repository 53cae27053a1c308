// Who owns a real path, and so whether it may change.
import { dirname, join, relative } from "node:path";
import type { Root } from "../config/types.ts";

import { isWithin, toFileName } from "../shared/paths.ts";
import type { Skill } from "./skill.ts";

export interface PlacedRoot {
  root: Root;
  real: string;
}

/** The innermost root that holds the real path. A link does not change it, so a link cannot lift protection. */
export function ownerOf(real: string, roots: PlacedRoot[]): PlacedRoot | undefined {
  return roots.filter((placed) => isWithin(placed.real, real))
    .sort((a, b) => b.real.length - a.real.length || Number(b.root.protected) - Number(a.root.protected))[0];
}

/** A real path as reached through its root, which is the spelling that Deno's grants cover. */
export function throughRoot(owner: PlacedRoot, real: string): string {
  return join(owner.root.path, relative(owner.real, real));
}

/** The overlay of a protected skill; undefined for a writable one. */
export function overlayOf(skill: Skill, roots: PlacedRoot[]): string | undefined {
  const owner = ownerOf(skill.real, roots);
  const [root, folder] = owner?.root.protected
    ? [owner.root, relative(owner.real, skill.real)]
    : [skill.root, dirname(skill.path)];
  if (!root.overlay) return undefined;
  return join(root.overlay.folder, root.overlay.by === "name" ? toFileName(skill.header.name) : folder);
}
