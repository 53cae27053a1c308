// @ts-types="@modelcontextprotocol/sdk/server/index"
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import { RootsListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { attempt } from "../shared/errors.ts";
import { sleep, within } from "../shared/time.ts";
import type { Context } from "../tools/tool.ts";
import { announceChanges, subscriptionHandlers } from "./notifications.ts";
import { Service } from "./server.ts";
import { StdioTransport } from "./stdio-transport.ts";

/** How long requests that came before the input closed may take to be answered. */
const DRAIN_MS = 5_000;

async function clientFolders(server: Server): Promise<string[]> {
  const [{ roots }, { fileURLToPath }] = await Promise.all([server.listRoots(), import("node:url")]);
  return roots.flatMap(({ uri }) => attempt(() => fileURLToPath(uri)) ?? []);
}

function followClientRoots(server: Server, { session, toolsets }: Context): void {
  // With named roots, a project only matters as a place for scripts to work in.
  if (!session.followsProjects && !toolsets.includes("run")) return;
  const ask = (): void => {
    if (server.getClientCapabilities()?.roots) session.askClient(clientFolders(server).catch(() => []));
  };
  server.oninitialized = ask;
  server.setNotificationHandler(RootsListChangedNotificationSchema, ask);
}

/** Serves until the input closes or `stopped` resolves. */
export async function serveStdio(given: Context, catalogBytes: number, stopped: Promise<void>): Promise<void> {
  const closing = new AbortController();
  const context = { ...given, signal: closing.signal };
  const service = new Service(context, catalogBytes);
  const subscriptions = subscriptionHandlers(context, (uri) => server.sendResourceUpdated({ uri }));
  const server: Server = service.createServer((await service.catalog.get()).instructions, [
    ...service.handlers,
    ...subscriptions,
  ]);
  followClientRoots(server, context);
  announceChanges(server, service);

  const transport = new StdioTransport();
  await server.connect(transport);
  const drained = transport.ended.promise.then(() =>
    within(
      DRAIN_MS,
      (async () => {
        closing.abort();
        while (!transport.isIdle) await sleep(2);
      })(),
    )
  );
  await Promise.race([drained, stopped]);
}
