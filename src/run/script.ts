import { delimiter, dirname, isAbsolute, join } from "node:path";
import type { Session } from "../sandbox/session.ts";
import { realOf, statOf } from "../shared/disk.ts";
import { Refusal } from "../shared/errors.ts";
import { LIMITS } from "../shared/limits.ts";
import { isWithin } from "../shared/paths.ts";
import { quote } from "../shared/text.ts";
import { type Installer, installPackages, pythonFor } from "./dependencies.ts";
import { baseEnvironment, passwordsIn, scriptEnvironment } from "./environment.ts";
import { interpreterOf } from "./interpreters.ts";
import { type ProcessResult, runProcess } from "./process.ts";
import { inSlot } from "./slots.ts";

export interface ScriptRequest {
  name: string;
  script_path: string;
  args?: string[];
  stdin?: string;
  working_dir?: string;
  timeout?: number;
}

export function installerFor({ settings }: Session, signal: AbortSignal | undefined): Installer {
  return { base: baseEnvironment(settings.env), dataHome: settings.data.home, signal };
}

/** The variables that make a virtual environment's own programs the first found. */
export function activate(python: string, env: Record<string, string>): Record<string, string> {
  return {
    ...env,
    VIRTUAL_ENV: dirname(dirname(python)),
    PATH: [dirname(python), env.PATH].filter(Boolean).join(delimiter),
  };
}

async function workingFolder(
  session: Session,
  name: string,
  skillDir: string,
  given: string,
): Promise<string> {
  if (!isAbsolute(given)) return await session.use((library) => library.workingFolder(name, given));
  const real = realOf(given);
  const allowed = [skillDir, ...session.projects.paths];
  if (real && statOf(real)?.isDirectory && allowed.some((folder) => isWithin(realOf(folder) ?? folder, real))) {
    return real;
  }
  throw new Refusal(
    `Cannot work in ${quote(given)}: give a folder inside the skill or a project (${allowed.join(", ")})`,
  );
}

export function runScript(session: Session, request: ScriptRequest, signal?: AbortSignal): Promise<ProcessResult> {
  const { name, args = [], stdin, timeout = LIMITS.runSeconds } = request;
  if (args.some((arg) => arg.includes("\0"))) {
    throw new Refusal("An argument holds a NUL character: pass such data on stdin");
  }
  return inSlot(async () => {
    const script = await session.use((library) => library.script(name, request.script_path));
    const { npmPackage, metadata, variables } = script;
    const needsCopy = script.isSplit || (npmPackage && script.isProtected) || (script.isBinary && !script.isExecutable);
    const mirror = needsCopy ? await session.use((library) => library.mirror(name)) : undefined;
    const home = script.isSplit ? mirror! : script.skillDir;
    const cwd = request.working_dir ? await workingFolder(session, name, script.skillDir, request.working_dir) : home;
    const installer = installerFor(session, signal);
    let env: Record<string, string> = { ...scriptEnvironment(installer.base, variables, [home]), SKILL_DIR: home };

    const python = metadata && await pythonFor(script.file, JSON.stringify(metadata), installer);
    const interpreter = python ? [python] : interpreterOf(script, env);
    if (python) env = activate(python, env);
    if (npmPackage) await installPackages(join(mirror ?? script.skillDir, npmPackage.folder), npmPackage, installer);

    const command = [...interpreter, mirror ? join(mirror, script.path) : script.file, ...args];
    const secrets = [...Object.values(variables), ...passwordsIn(env)];
    return await runProcess({ command, cwd, env, stdin, seconds: timeout, signal, secrets });
  });
}
