// What a referenced file brings to `import`, so that two skills' modules are never confused.
import { posix } from "node:path";
import { importsOf } from "../format/python.ts";
import { attempt } from "../shared/errors.ts";
import { findFile, listFolder } from "./files.ts";
import type { SkillFolder } from "./guard.ts";

export interface PythonModules {
  /** Top-level names in the skill's folder and in the file's own. */
  offered: string[];
  /** Top-level names that the file imports, itself or through the skill's other modules. */
  imported: string[];
}

/** A folder without `__init__.py` is shared between all that have it, so it cannot clash. */
function modulesIn(folder: SkillFolder, dir: string): [name: string, file: string][] {
  const { files = [], folders = [] } = listFolder(folder, dir === "." ? "" : dir) ?? {};
  return [
    ...files.filter((path) => path.endsWith(".py")).map((
      path,
    ): [string, string] => [posix.basename(path, ".py"), path]),
    ...folders.map((path): [string, string] => [posix.basename(path), `${path}/__init__.py`]).filter(([, file]) =>
      attempt(() => folder.locate(file))
    ),
  ];
}

export function pythonModules(folder: SkillFolder, given: string): PythonModules {
  const { path } = findFile(folder, given);
  const offered = new Map([...modulesIn(folder, posix.dirname(path)), ...modulesIn(folder, ".")]);
  const imported = new Set<string>();
  const files = new Set([path]);
  for (const file of files) {
    for (const name of importsOf(attempt(() => Deno.readTextFileSync(folder.locate(file)!.file)) ?? "")) {
      imported.add(name);
      if (offered.has(name)) files.add(offered.get(name)!);
    }
  }
  return { offered: [...offered.keys()], imported: [...imported] };
}
