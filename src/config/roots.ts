import { basename, join } from "node:path";
import { eventualReal } from "../shared/disk.ts";
import { keyOf } from "../shared/hash.ts";
import { toFileName } from "../shared/paths.ts";
import { VERSION } from "../shared/version.ts";
import { homeFolder } from "./folders.ts";
import { builtinSkills } from "./program.ts";
import { isGranted, type Projects, SKILL_FOLDERS, skillFoldersOf } from "./projects.ts";
import { hasNamedRoots, type Settings } from "./settings.ts";
import type { LibraryConfig, Root, RootKind } from "./types.ts";

/** The last good copy of a git source. */
export interface Checkout {
  path: string;
  /** The URL without credentials or ref. */
  url: string;
  label: string;
}

function writable(path: string, kind: RootKind, why: string): Root {
  return { path, kind, why, protected: false, source: path };
}

/** Every root, in order of precedence. */
export function resolveRoots(
  settings: Settings,
  projects: Projects,
  checkouts: Checkout[],
): Pick<LibraryConfig, "roots" | "createIn"> {
  const { named, libraries, bundled, data } = settings;
  const home = homeFolder(settings.env);
  const protect = (path: string, kind: RootKind, why: string, given?: string): Root => {
    const source = given ?? (isGranted("read", path) ? eventualReal(path) : path);
    const folder = join(data.home, "overlays", `${toFileName(basename(source))}-${keyOf(source)}`);
    return { path, kind, why, protected: true, source, overlay: { folder, by: "path" } };
  };

  const roots = named.map(({ path, why }) => writable(path, "named", why));
  const projectFolders = hasNamedRoots(settings) ? [] : projects.paths.flatMap(skillFoldersOf);
  roots.push(...projectFolders.map((path) => writable(path, "project", projects.why)));
  const userFolders = home && named.length === 0
    ? (bundled ? [SKILL_FOLDERS[0]] : [...SKILL_FOLDERS, join(".skill-mcp", "skills")]).map((path) => join(home, path))
    : [];
  roots.push(...userFolders.map((path) => writable(path, "user", "the user's skills")));
  roots.push(...libraries.map((path) => protect(path, "library", "--library")));
  roots.push(...checkouts.map(({ path, url, label }) => protect(path, "git", label, url)));
  if (bundled) {
    const root = protect(bundled.path, "library", "SKILLS_DIR");
    roots.push(bundled.overlay ? { ...root, overlay: { folder: bundled.overlay, by: "name" } } : root);
  }
  if (!hasNamedRoots(settings) && libraries.length === 0 && settings.git.length === 0) {
    const root = protect(join(data.home, "builtin", VERSION), "builtin", "built in", "builtin");
    roots.push({ ...root, seed: builtinSkills() });
  }

  // A folder given twice is served once, and stays protected if either mention protects it.
  const unique = roots.filter((root) => {
    const mentions = roots.filter((other) => other.path === root.path);
    return root === (mentions.find((other) => other.protected) ?? mentions[0]);
  });
  const firstNamed = unique.find((root) => root.kind === "named");
  return { roots: unique, createIn: { user: firstNamed?.path ?? userFolders[0], project: projectFolders[0] } };
}
