// @ts-types="@modelcontextprotocol/sdk/server/index"
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { messageOf } from "../shared/errors.ts";
import { log } from "../shared/log.ts";
import { VERSION } from "../shared/version.ts";
import type { Context } from "../tools/tool.ts";
import { CatalogCache } from "./catalog.ts";
import type { Handler } from "./handlers.ts";
import { promptHandlers } from "./prompts.ts";
import { resourceHandlers, SKILLS_EXTENSION } from "./resources.ts";
import { toolHandlers } from "./tools.ts";

/** Only elicitation needs one, and the SDK's default is slow to set up. */
const NO_VALIDATOR = {
  getValidator(): never {
    throw new Error("skillshelf does not elicit");
  },
};

/** What all connections share. HTTP makes a server for every request, so that must be cheap. */
export class Service {
  readonly catalog: CatalogCache;
  readonly handlers: Handler[];

  constructor(readonly context: Context, catalogBytes: number) {
    this.catalog = new CatalogCache(context, catalogBytes);
    // Asked for now, so that the worker makes it while the handlers are set up.
    this.catalog.get();
    this.handlers = [...toolHandlers(context, this.catalog), ...resourceHandlers(context), ...promptHandlers(context)];
  }

  createServer(instructions: string | undefined, handlers: Handler[]): Server {
    // A stateless HTTP server has no connection to notify.
    const listChanged = this.context.transport === "stdio";
    const server = new Server({ name: "skillshelf", version: VERSION }, {
      instructions,
      jsonSchemaValidator: NO_VALIDATOR,
      capabilities: {
        tools: { listChanged },
        prompts: { listChanged },
        resources: { listChanged, subscribe: listChanged },
        completions: {},
        extensions: { [SKILLS_EXTENSION]: { directoryRead: true } },
      },
    });
    for (const { schema, handle } of handlers) server.setRequestHandler(schema, handle);
    server.onerror = (error) => log("debug", `MCP: ${messageOf(error)}`);
    return server;
  }
}
