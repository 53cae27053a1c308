import type { LibraryConfig } from "../config/types.ts";
import { GitSources } from "../git/sync.ts";
import { giveUpPermissions } from "../sandbox/grants.ts";
import { Session } from "../sandbox/session.ts";
import { Refusal } from "../shared/errors.ts";
import { log } from "../shared/log.ts";
import type { Context } from "../tools/tool.ts";
import { TOOLSETS } from "../tools/toolsets.ts";
import type { Flags, Invocation, SERVER_OPTIONS, SOURCE_OPTIONS } from "./command.ts";
import { withProgress } from "./terminal.ts";
import { duration } from "./values.ts";

export type SourceInvocation = Invocation<typeof SOURCE_OPTIONS>;

/** Resolves on the first signal to stop. Exiting through Deno.exit is what ends child processes too. */
export function stopSignal(): Promise<void> {
  const signals: Deno.Signal[] = Deno.build.os === "windows"
    ? ["SIGINT", "SIGBREAK"]
    : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
  return new Promise((resolve) => signals.forEach((signal) => Deno.addSignalListener(signal, resolve)));
}

export function exitOnSignal(): void {
  stopSignal().then(() => Deno.exit(130));
}

export function gitSources(settings: Session["settings"], flags: Flags<typeof SERVER_OPTIONS>): GitSources {
  return new GitSources(settings, {
    intervalSeconds: duration("--sync-interval", flags["sync-interval"]) ?? 300,
    timeoutSeconds: duration("--sync-timeout", flags["sync-timeout"]) ?? 120,
  });
}

/** Starts the worker for one command. A git source that has no copy yet is fetched first. */
export async function withContext<T>(
  { flags, settings: resolve }: SourceInvocation,
  access: "read" | "write" | "run",
  work: (context: Context) => Promise<T>,
): Promise<T> {
  if (flags["read-only"] && access !== "read") {
    throw new Refusal("This command changes or runs things: leave out --read-only");
  }
  const settings = resolve();
  const git = gitSources(settings, flags);
  if (access === "run" || settings.git.length > 0) exitOnSignal();
  await withProgress("Fetching the git sources", git.sync((state) => !state.commit));
  for (const { source, error, commit } of git.states) if (!commit) log("warning", `Cannot sync ${source}: ${error}`);
  const options: Pick<LibraryConfig, "refresh" | "readOnly"> = { refresh: "once", readOnly: access === "read" };
  const session = new Session(settings, options, git.hold());
  giveUpPermissions({ run: access === "run" });
  try {
    return await work({ session, git, transport: "cli", toolsets: [...TOOLSETS], budget: Number.MAX_SAFE_INTEGER });
  } finally {
    await session.close();
  }
}
