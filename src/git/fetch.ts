// Gets a source's files. Every fetch uses a new repository, so a crash or a force-push leaves nothing to repair.
import { join } from "node:path";
import { attempt, Refusal } from "../shared/errors.ts";
import { oneLine, shorten } from "../shared/text.ts";
import { git } from "./command.ts";
import { type GitSource, withoutCredentials } from "./source.ts";

export class Fetcher {
  readonly #deadline: number;

  constructor(readonly source: GitSource, readonly folder: string, readonly seconds: number) {
    this.#deadline = Date.now() + seconds * 1000;
  }

  async #git(...args: string[]): Promise<string> {
    const { secretUrl } = this.source;
    const { username = "", password = "" } = attempt(() => new URL(secretUrl)) ?? {};
    const secret = password || (/^http/.test(secretUrl) ? username : "");
    const secrets = [secret, attempt(() => decodeURIComponent(secret)) ?? ""];
    const result = await git(args, { cwd: this.folder, seconds: (this.#deadline - Date.now()) / 1000, secrets });
    if (result.exit_code === 0) return result.stdout.trim();
    if (result.timed_out) {
      throw new Refusal(`git timed out after ${this.seconds} s: check the remote, or raise --sync-timeout`);
    }
    throw new Refusal(shorten(oneLine(withoutCredentials(result.stderr.replaceAll(secretUrl, this.source.url))), 600));
  }

  /** Text that changes when the ref does. It is empty for a commit, which cannot change. */
  async remoteState(): Promise<string> {
    const { secretUrl, ref = "HEAD" } = this.source;
    if (/^[\da-f]{40,64}$/i.test(ref)) return "";
    const state = await this.#git("ls-remote", "--", secretUrl, ref);
    if (state !== "" || /^[\da-f]{7,}$/i.test(ref)) return state;
    throw new Refusal(
      ref === "HEAD"
        ? "the repository has no default branch: name one after #"
        : `the repository has no branch or tag ${ref}`,
    );
  }

  /** Puts the ref's files in `workTree`, and returns their commit. */
  async fetchInto(scratch: string, workTree: string, remoteState: string): Promise<string> {
    const { secretUrl, ref = "HEAD" } = this.source;
    const repository = join(scratch, "repository");
    const run = (...args: string[]): Promise<string> => this.#git("--git-dir", repository, "-c", "gc.auto=0", ...args);
    const format = /^[\da-f]{64}\b/i.test(remoteState || ref) ? ["--object-format=sha256"] : [];
    await this.#git("init", "--quiet", "--bare", "--template=", ...format, "--", repository);
    let revision = "FETCH_HEAD";
    try {
      await run("fetch", "--quiet", "--no-tags", "--depth=1", "--", secretUrl, ref);
    } catch (error) {
      if (remoteState !== "") throw error;
      // A server gives a commit by its short name, and some by any name, only as part of the history.
      await run("fetch", "--quiet", "--", secretUrl, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*");
      revision = ref;
    }
    const commit = await run("rev-parse", "--verify", "--quiet", `${revision}^{commit}`).catch(() => {
      throw new Refusal(`the repository has no commit ${ref}`);
    });
    Deno.mkdirSync(workTree, { recursive: true });
    await run("--work-tree", workTree, "-c", "core.autocrlf=false", "read-tree", "--reset", "-u", commit);
    return commit;
  }
}
