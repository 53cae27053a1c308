// Runs a model's own Python, which imports from several skills.
import { dirname, join, resolve } from "node:path";
import { mergeMetadata, readScriptMetadata, type ScriptMetadata } from "../format/pep723.ts";
import { importsOf } from "../format/python.ts";
import type { PythonModules } from "../library/python-modules.ts";
import type { Script } from "../library/scripts.ts";
import type { Session } from "../sandbox/session.ts";
import { removeTree, writeAtomic } from "../shared/atomic.ts";
import { statOf } from "../shared/disk.ts";
import { messageOf, Refusal } from "../shared/errors.ts";
import { keyOf } from "../shared/hash.ts";
import { LIMITS } from "../shared/limits.ts";
import { quote } from "../shared/text.ts";
import { type Installer, pythonFor } from "./dependencies.ts";
import { passwordsIn, scriptEnvironment } from "./environment.ts";
import { requireProgram } from "./interpreters.ts";
import { type ProcessResult, runProcess } from "./process.ts";
import { activate, installerFor } from "./script.ts";
import { inSlot } from "./slots.ts";

export interface PythonRequest {
  code: string;
  skill_references?: string[];
  timeout?: number;
}

interface Reference {
  script: Script;
  modules: PythonModules;
  hasFile(path: string): Promise<boolean>;
}

async function resolveReference(session: Session, given: string): Promise<Reference> {
  const [, name, path] = /^(.+):([^:]+\.py)$/s.exec(given) ?? [];
  if (!name) throw new Refusal(`Cannot use reference ${quote(given)}: write it as skill:path/file.py`);
  const describe = (file: string): Promise<Script> => session.use((library) => library.script(name, file));
  const [script, modules] = await Promise.all([
    describe(path),
    session.use((library) => library.pythonModules(name, path)),
  ]);
  const hasFile = (file: string): Promise<boolean> => describe(file).then((found) => found.path === file, () => false);
  return { script, modules, hasFile };
}

/** Python would silently take whichever comes first on its path. */
async function assertUnambiguous(references: Reference[], code: string): Promise<void> {
  const used = new Set([...importsOf(code), ...references.flatMap(({ modules }) => modules.imported)]);
  for (const { script, modules } of references) {
    const top = script.path.split("/")[0].replace(/\.py$/, "");
    for (const other of references.filter((reference) => reference.script.skillDir !== script.skillDir)) {
      const clash = await other.hasFile(script.path)
        ? script.path.replace(/\.py$/, "").replaceAll("/", ".")
        : other.modules.offered.find((name) => name === top || (used.has(name) && modules.offered.includes(name)));
      if (clash === undefined) continue;
      throw new Refusal(
        `Skills ${quote(script.skill)} and ${quote(other.script.skill)} both have a module named ${quote(clash)}: ` +
          "rename one, or use them in separate calls",
      );
    }
  }
}

/** A local package's path starts from its own script, which the merged metadata is not beside. */
function withAbsoluteSources({ metadata, file }: Script): ScriptMetadata | undefined {
  const { sources = {} } =
    (metadata?.tool as { uv?: { sources?: Record<string, { path?: string }> } } | undefined)?.uv ?? {};
  for (const source of Object.values(sources).flat()) {
    if (typeof source.path === "string") source.path = resolve(dirname(file), source.path);
  }
  return metadata;
}

/** uv keeps one environment for each script path, so each set of requirements gets a file of its own. */
async function pythonWith(blocks: ScriptMetadata[], installer: Installer): Promise<string> {
  const merged = mergeMetadata(blocks);
  const file = join(installer.dataHome, "runs", `requirements-${keyOf(merged)}.py`);
  if (!statOf(file)) writeAtomic(file, merged, 0o600);
  return await pythonFor(file, merged, installer);
}

function metadataOf(code: string): ScriptMetadata | undefined {
  try {
    return readScriptMetadata(code);
  } catch (error) {
    throw new Refusal(`The code's PEP 723 metadata is malformed: ${messageOf(error)}`);
  }
}

export function runPython(session: Session, request: PythonRequest, signal?: AbortSignal): Promise<ProcessResult> {
  const { code, skill_references = [], timeout = LIMITS.runSeconds } = request;
  return inSlot(async () => {
    const references = await Promise.all(skill_references.map((given) => resolveReference(session, given)));
    await assertUnambiguous(references, code);
    const scripts = references.map(({ script }) => script);
    const blocks = [metadataOf(code), ...scripts.map(withAbsoluteSources)].filter((block) => block !== undefined);
    const installer = installerFor(session, signal);
    const variables = Object.assign({}, ...scripts.map((script) => script.variables));
    // A file's own folder comes last, for the neighbours that it imports when it runs as a script.
    const importDirs = [...scripts.flatMap((script) => script.importDirs), ...scripts.map(({ file }) => dirname(file))];
    const env = scriptEnvironment(installer.base, variables, [...new Set(importDirs)]);

    const runs = join(installer.dataHome, "runs");
    Deno.mkdirSync(runs, { recursive: true, mode: 0o700 });
    const python = blocks.length > 0
      ? await pythonWith(blocks, installer)
      : requireProgram("python3", env, "run Python");
    const scratch = Deno.makeTempDirSync({ dir: runs, prefix: "code-" });
    try {
      // No module can have this name, so the file shadows none.
      const file = join(scratch, "skill-code.py");
      Deno.writeTextFileSync(file, code);
      return await runProcess({
        command: [python, file],
        // What the code writes to a relative path should outlive the call.
        cwd: session.projects.paths[0] ?? runs,
        env: blocks.length > 0 ? activate(python, env) : env,
        seconds: timeout,
        signal,
        secrets: [...scripts.flatMap((script) => Object.values(script.variables)), ...passwordsIn(env)],
      });
    } finally {
      removeTree(scratch);
    }
  });
}
