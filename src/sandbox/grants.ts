import { isGranted } from "../config/projects.ts";
import type { LibraryConfig } from "../config/types.ts";
import { eventualReal } from "../shared/disk.ts";
import { Refusal } from "../shared/errors.ts";

export interface Grants {
  read: string[];
  write: string[];
}

/** A worker cannot be given what the user's own flags deny this process. */
function grantable(name: "read" | "write", paths: string[]): string[] {
  const allowed = paths.filter((path) => isGranted(name, path));
  // Parts of Deno check the real path, so a linked folder is granted under both.
  const reals = isGranted("read", "/") ? allowed.map(eventualReal) : [];
  return [...new Set([...allowed, ...reals])].filter((path) => isGranted(name, path));
}

/** Leaves out the default roots that the user's flags do not cover, and refuses if they do not cover a given one. */
export function withinOwnGrants(config: LibraryConfig): LibraryConfig {
  const roots = config.roots.filter((root) => {
    if (isGranted("read", root.path) && isGranted("read", root.seed ?? root.path)) return true;
    if (root.kind === "project" || root.kind === "user" || root.kind === "builtin") return false;
    throw new Refusal(`Deno may not read the root ${root.path}: add it to --allow-read`);
  });
  return { ...config, roots };
}

export function grantsFor({ roots, data, readOnly }: LibraryConfig): Grants {
  const own = data ? [data.home, data.trash] : [];
  const writable = readOnly ? [] : roots.filter((root) => !root.protected).map((root) => root.path);
  const overlays = roots.flatMap((root) => root.overlay?.by === "name" ? root.overlay.folder : []);
  return {
    read: grantable("read", [...roots.flatMap((root) => [root.path, root.seed ?? root.path]), ...overlays, ...own]),
    write: grantable("write", [...writable, ...readOnly ? own.slice(0, 1) : own]),
  };
}

export function startConfined(module: URL, grants: Grants): Worker {
  // To Deno an empty list means everything.
  const scoped = (paths: string[]): string[] | false => paths.length > 0 && paths;
  const denied = { net: false, run: false, ffi: false, env: false, sys: false, import: false };
  const permissions = { read: scoped(grants.read), write: scoped(grants.write), ...denied };
  return new Worker(module, { type: "module", deno: { permissions } });
}

/** The main thread keeps read and write, to start new workers. */
export function giveUpPermissions(needs: { net?: boolean; run?: boolean }): void {
  const unneeded = ["ffi", "sys", "import"];
  if (!needs.net) unneeded.push("net");
  if (!needs.run) unneeded.push("run");
  for (const name of unneeded) Deno.permissions.revokeSync({ name } as Deno.PermissionDescriptor);
}
