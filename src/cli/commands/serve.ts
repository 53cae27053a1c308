import { type Address, isLoopback, parseAddress } from "../../mcp/address.ts";
import { giveUpPermissions } from "../../sandbox/grants.ts";
import { Session } from "../../sandbox/session.ts";
import { Refusal, UsageError } from "../../shared/errors.ts";
import { log } from "../../shared/log.ts";
import { plural } from "../../shared/text.ts";
import type { Context } from "../../tools/tool.ts";
import { changesThings, chooseToolsets, type Toolset } from "../../tools/toolsets.ts";
import { defineCommand, type Flags, SERVER_OPTIONS } from "../command.ts";
import { gitSources, stopSignal } from "../context.ts";
import { plain, printError } from "../terminal.ts";
import { number } from "../values.ts";

export function catalogBytes(flags: Flags<typeof SERVER_OPTIONS>): number {
  return number("--catalog-bytes", flags["catalog-bytes"]) ?? 8_000;
}

function assertProtected(address: Address, toolsets: Toolset[], token: string | undefined): void {
  const exposure = !isLoopback(address.hostname)
    ? `Listening on ${address.hostname}`
    : toolsets.some(changesThings) && `The ${toolsets.find(changesThings)} toolset`;
  if (exposure && !token) {
    throw new Refusal(`${exposure} needs a token over HTTP: set SKILLSHELF_TOKEN to a long random value`);
  }
}

async function report({ session, transport }: Context): Promise<void> {
  const { roots, skills, skipped, shadowed } = await session.use((library) => library.status());
  const present = roots.filter((root) => root.exists || root.kind === "named" || root.kind === "library");
  const found = `Serving ${plural(skills, "skill")} from ${plural(present.length, "root")}`;
  for (const { path } of present.filter((root) => !root.exists && root.kind === "named")) {
    log("warning", `The root ${path} does not exist yet`);
  }
  if (skipped.length + shadowed.length > 0) {
    log("warning", `${skipped.length} skipped and ${shadowed.length} shadowed: skillshelf doctor gives the reasons`);
  }
  if (transport !== "stdio" || !Deno.stdin.isTerminal()) return log("info", found);
  const lines = present.map((root) => `  ${plain(root.path)} (${plural(root.skills, "skill")}, ${plain(root.why)})`);
  printError(`${found}:\n${lines.join("\n")}\n
This is an MCP server, and it is waiting for a client on stdin. Press Ctrl-C to stop it.
To connect a client:   skillshelf setup CLIENT   (skillshelf setup lists them)
To look around:        skillshelf list, skillshelf search WORDS, skillshelf --help`);
}

export default defineCommand({
  usage: "",
  options: {
    ...SERVER_OPTIONS,
    "http": { type: "string", value: "[HOST:]PORT", help: "Serve Streamable HTTP at /mcp instead of stdio" },
    "allow-host": {
      type: "string",
      multiple: true,
      value: "NAME",
      help: "A name that HTTP clients or a proxy use for this server",
    },
  },
  examples: [
    "setup claude-code",
    "search merge two pdfs",
    "serve --skills-dir ~/skills --allow-run",
    "serve --http 8080 --library ./skills",
  ],
  async run({ flags, env, settings: resolve }) {
    const address = flags.http === undefined ? undefined : parseAddress(flags.http);
    if (flags["allow-host"] && !address) throw new UsageError("--allow-host only applies with --http");
    const toolsets = chooseToolsets(flags, address !== undefined);
    const [bytes, token] = [catalogBytes(flags), env.SKILLSHELF_TOKEN?.trim() || undefined];
    if (address) assertProtected(address, toolsets, token);

    // The worker starts first, and scans while the SDK loads.
    const settings = resolve();
    const git = gitSources(settings, flags);
    const checkouts = git.hold();
    const session = new Session(settings, {
      refresh: flags.poll ? "poll" : "watch",
      readOnly: !toolsets.some(changesThings),
    }, checkouts);
    giveUpPermissions({ net: address !== undefined, run: toolsets.includes("run") || settings.git.length > 0 });
    const stopped = stopSignal();
    const context: Context = { session, git, toolsets, transport: address ? "http" : "stdio" };
    git.keepCurrent(checkouts, (next) => session.switchCheckouts(next));
    // After the client's first requests, which it would hold up.
    setTimeout(() => report(context).catch(() => {}), 150);

    if (address) {
      const { serveHttp } = await import("../../mcp/http.ts");
      await serveHttp(context, bytes, { ...address, token, allowedHosts: flags["allow-host"] ?? [] }, stopped);
    } else await (await import("../../mcp/stdio.ts")).serveStdio(context, bytes, stopped);
    await session.close();
  },
});
