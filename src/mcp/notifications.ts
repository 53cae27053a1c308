// @ts-types="@modelcontextprotocol/sdk/server/index"
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { messageOf } from "../shared/errors.ts";
import { log } from "../shared/log.ts";
import { sleep } from "../shared/time.ts";
import type { Context } from "../tools/tool.ts";
import { type Handler, handler, uriParams } from "./handlers.ts";
import { listPrompts } from "./prompts.ts";
import type { Service } from "./server.ts";

const SUBSCRIPTION_POLL_MS = 250;

/** Sends each list_changed only when that list is no longer what it was. */
export function announceChanges(server: Server, { catalog, context }: Service): void {
  const snapshot = async (): Promise<
    string[]
  > => [(await catalog.get()).forTool, JSON.stringify(await listPrompts(context))];
  let known = snapshot().catch(() => []);
  context.session.listeners.add((resourcesChanged) => {
    known = known.then(async (before) => {
      const now = await snapshot();
      if (!server.getClientVersion()) return now;
      if (now[0] !== before[0]) await server.sendToolListChanged();
      if (now[1] !== before[1]) await server.sendPromptListChanged();
      if (resourcesChanged) await server.sendResourceListChanged();
      return now;
    }).catch((error) => (log("debug", `Cannot announce a change: ${messageOf(error)}`), []));
  });
}

/** Subscribed files are polled, because the watcher does not follow every folder inside a skill. */
export function subscriptionHandlers({ session }: Context, updated: (uri: string) => Promise<void>): Handler[] {
  const stamps = new Map<string, string>();
  const stampOf = (uri: string): Promise<string> => session.use((library) => library.resourceStamp(uri));
  let isPolling = false;
  const poll = async (): Promise<void> => {
    for (isPolling = true; stamps.size > 0; await sleep(SUBSCRIPTION_POLL_MS)) {
      for (const [uri, known] of stamps) {
        const stamp = await stampOf(uri).catch(() => "gone");
        if (stamp === known || !stamps.has(uri)) continue;
        stamps.set(uri, stamp);
        await updated(uri);
      }
    }
    isPolling = false;
  };
  return [
    handler("resources/subscribe", uriParams, async ({ uri }) => {
      stamps.set(uri, await stampOf(uri));
      if (!isPolling) poll();
      return {};
    }),
    handler("resources/unsubscribe", uriParams, ({ uri }) => (stamps.delete(uri), {})),
  ];
}
