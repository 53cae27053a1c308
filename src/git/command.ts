import { missing, which } from "../run/interpreters.ts";
import { type ProcessRequest, type ProcessResult, runProcess } from "../run/process.ts";

/** Set when we are started from a git hook; they would point git at the wrong repository. */
const REPOSITORY_VARIABLE =
  /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR|NAMESPACE|PREFIX|TRACE.*|CURL_VERBOSE)$/;
const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: "0",
  GIT_ASKPASS: "",
  SSH_ASKPASS_REQUIRE: "never",
  GCM_INTERACTIVE: "never",
  LC_ALL: "C",
};

/** Runs the user's git with the user's environment, so that existing credentials work. */
export function git(
  args: string[],
  options: Pick<ProcessRequest, "cwd" | "seconds" | "secrets">,
): Promise<ProcessResult> {
  const inherited = Object.entries(Deno.env.toObject()).filter(([name]) => !REPOSITORY_VARIABLE.test(name));
  const env = { ...Object.fromEntries(inherited), ...NO_PROMPTS };
  const program = which("git", env);
  if (!program) throw missing("git", "use git");
  // A repository's own config must not be able to run a program.
  const command = [program, "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", ...args];
  return runProcess({ command, env, keepHelpers: true, ...options });
}
