// Installs what a script needs. Installers get the base environment and none of the skill's secrets.
import { dirname, join } from "node:path";
import type { Script } from "../library/scripts.ts";
import { statOf } from "../shared/disk.ts";
import { attempt, Refusal } from "../shared/errors.ts";
import { keyOf } from "../shared/hash.ts";
import { LIMITS } from "../shared/limits.ts";
import { openLockFile, waitForLock } from "../shared/lock.ts";
import { passwordsIn } from "./environment.ts";
import { requireProgram } from "./interpreters.ts";
import { runProcess } from "./process.ts";

export interface Installer {
  base: Record<string, string>;
  dataHome: string;
  signal?: AbortSignal;
}

async function install([program, ...args]: string[], cwd: string, { base, signal }: Installer): Promise<string> {
  const command = [requireProgram(program, base, "install the script's dependencies"), ...args];
  const env = { ...base, NO_COLOR: "1" };
  const result = await runProcess({
    command,
    cwd,
    env,
    signal,
    seconds: LIMITS.installSeconds,
    secrets: passwordsIn(base),
  });
  if (result.exit_code === 0) return result.stdout.trim();
  const cause = result.timed_out ? `it took longer than the limit of ${LIMITS.installSeconds} s` : result.stderr.trim();
  throw new Refusal(`${program} could not install the script's dependencies: ${cause}`);
}

const environments = new Map<string, { metadata: string; python: string }>();

/**
 * The Python of the environment that uv keeps for a PEP 723 script. Syncing is a step of its own, so that build
 * hooks never see secrets and later runs do not wait for uv.
 */
export async function pythonFor(file: string, metadata: string, installer: Installer): Promise<string> {
  const known = environments.get(file);
  const fingerprint = metadata + statOf(`${file}.lock`)?.mtime?.getTime();
  if (known?.metadata === fingerprint && statOf(known.python)) return known.python;
  // A lock file beside the script is followed but never rewritten.
  const frozen = statOf(`${file}.lock`) ? ["--frozen"] : [];
  await install(["uv", "sync", "--quiet", "--compile-bytecode", ...frozen, "--script", file], dirname(file), installer);
  const python = await install(["uv", "python", "find", "--script", file], dirname(file), installer);
  environments.set(file, { metadata: fingerprint, python });
  return python;
}

/** Installs once, and again when package.json or its lock file changes. */
export async function installPackages(
  dir: string,
  npmPackage: NonNullable<Script["npmPackage"]>,
  installer: Installer,
): Promise<void> {
  const stampFile = join(dir, "node_modules", ".skillshelf-installed");
  const isCurrent = (): boolean => attempt(() => Deno.readTextFileSync(stampFile)) === npmPackage.key;
  if (isCurrent()) return;
  using lock = openLockFile(join(installer.dataHome, "runs", `${keyOf(dir)}.lock`));
  await waitForLock(lock, "installing this skill's packages", LIMITS.installSeconds);
  if (isCurrent()) return;
  attempt(() => Deno.removeSync(stampFile));
  // --no-save leaves package.json and the lock file as they are; --prefix stops npm from climbing to a workspace.
  await install(
    ["npm", "install", "--no-save", "--no-audit", "--no-fund", "--loglevel=error", "--prefix", "."],
    dir,
    installer,
  );
  Deno.mkdirSync(dirname(stampFile), { recursive: true });
  Deno.writeTextFileSync(stampFile, npmPackage.key);
}
