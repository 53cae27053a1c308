import { basename, delimiter, extname, isAbsolute, join } from "node:path";
import type { Script } from "../library/scripts.ts";
import { statOf } from "../shared/disk.ts";
import { Refusal } from "../shared/errors.ts";
import { quote } from "../shared/text.ts";

export const HOW_TO_GET: Record<string, string> = {
  python3: "install Python 3 from python.org or your package manager",
  uv: "install it with `pip install uv` or your package manager",
  bash: "install it with your package manager; on Windows it comes with Git",
  node: "install Node.js from nodejs.org or your package manager",
  npm: "it comes with Node.js, from nodejs.org or your package manager",
  deno: "install it with `npm install -g deno`",
  git: "install it from git-scm.com or your package manager",
};

/** Only absolute PATH entries count: a relative one would pick a program out of the skill's folder. */
export function which(program: string, env: Record<string, string | undefined>): string | undefined {
  const extensions = Deno.build.os === "windows" ? [".exe", ".cmd", ".bat"] : [""];
  const places = isAbsolute(program)
    ? [program]
    : (env.PATH ?? env.Path ?? "").split(delimiter).filter(isAbsolute).map((dir) => join(dir, program));
  return places.flatMap((place) => extensions.map((extension) => place + extension)).find((path) => {
    const info = statOf(path);
    return info?.isFile && (Deno.build.os === "windows" || (info.mode! & 0o111) !== 0);
  });
}

export function missing(program: string, purpose: string): Refusal {
  return new Refusal(
    `Cannot ${purpose}: ${program} is not on the server's PATH; ${HOW_TO_GET[program] ?? "install it"}`,
  );
}

export function requireProgram(program: string, env: Record<string, string>, purpose: string): string {
  const found = which(program, env) ?? (program === "python3" ? which("python", env) : undefined) ??
    (program === "deno" && !Deno.build.standalone ? Deno.execPath() : undefined);
  if (!found) throw missing(program, purpose);
  return found;
}

/** The program and arguments of a `#!` line, seen through `env`. */
function shebangOf(firstLine: string): string[] {
  const words = firstLine.startsWith("#!") ? firstLine.slice(2).trim().split(/\s+/) : [];
  if (basename(words[0] ?? "") !== "env") return words;
  const program = words.findIndex((word, index) => index > 0 && !/^-|=/.test(word));
  return program < 0 ? [] : words.slice(program);
}

function byExtension({ path, npmPackage }: Script): string[] | undefined {
  const extension = extname(path).toLowerCase();
  if (extension === ".py") return ["python3"];
  if (extension === ".sh" || extension === ".bash") return ["bash"];
  if (/^\.[cm]?js$/.test(extension)) return ["node"];
  if (!/^\.[cm]?ts$/.test(extension)) return undefined;
  return ["deno", "run", "-A", "--quiet", "--no-lock", `--node-modules-dir=${npmPackage ? "manual" : "none"}`];
}

/** What goes before the script's path. A shebang wins when this machine has its program. */
export function interpreterOf(script: Script, env: Record<string, string>): string[] {
  if (script.isBinary) return [];
  const purpose = `run ${quote(script.path)}`;
  const [named, ...options] = shebangOf(script.firstLine);
  const found = named && (which(named, env) ?? which(basename(named), env));
  const [program, ...rest] = found
    ? [found, ...options]
    : byExtension(script) ?? [named && basename(named), ...options];
  if (!program) throw new Refusal(`Cannot ${purpose}: give it a #! line, or an extension such as .py, .sh, .js or .ts`);
  if (/(?:^|[\\/])(?:ba|da|z|k)?sh$/.test(program) && script.firstLine.endsWith("\r")) {
    throw new Refusal(
      `Cannot ${purpose}: it has Windows line ends (CRLF), which a shell reads as text. Save it with LF`,
    );
  }
  return [found || requireProgram(program === "python" ? "python3" : program, env, purpose), ...rest];
}
