// Stateless Streamable HTTP: every request gets its own server, so any replica can answer any request.
// @ts-types="@modelcontextprotocol/sdk/server/webStandardStreamableHttp"
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { attempt, messageOf, Refusal } from "../shared/errors.ts";
import { formatBytes, LIMITS } from "../shared/limits.ts";
import { log } from "../shared/log.ts";
import { within } from "../shared/time.ts";
import type { Context } from "../tools/tool.ts";
import type { Address } from "./address.ts";
import { explain } from "./handlers.ts";
import { type Access, checkAccess, refusal } from "./http-guard.ts";
import { Service } from "./server.ts";

const DRAIN_MS = 25_000;

/** A cancellation comes in a request of its own, and clients number their calls alike. This id only tells them apart. */
const CLIENT_HEADER = "mcp-session-id";
const streaming = new Map<string, { close(): Promise<void> }>();

/** Undefined when the body is too large. */
async function readBody(request: Request): Promise<string | undefined> {
  const declared = request.headers.get("content-length");
  if (declared !== null) return Number(declared) > LIMITS.messageBytes ? undefined : await request.text();
  const chunks: BlobPart[] = [];
  let size = 0;
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    if ((size += chunk.length) > LIMITS.messageBytes) return undefined;
    chunks.push(chunk);
  }
  return await new Blob(chunks).text();
}

async function answer(service: Service, request: Request, info: Deno.ServeHandlerInfo): Promise<Response> {
  if (request.method !== "POST") return refusal(405, "This server is stateless: use POST", { allow: "POST" });
  const text = await readBody(request);
  if (text === undefined) return refusal(413, `The body is over the limit of ${formatBytes(LIMITS.messageBytes)}`);
  const parsedBody = attempt(() => JSON.parse(text));
  if (!parsedBody) {
    return Response.json({ jsonrpc: "2.0", id: null, error: { code: -32700, message: "Parse error" } }, {
      status: 400,
    });
  }

  const methods = [parsedBody].flat().map((message) => message?.method);
  const server = service.createServer(
    methods.includes("initialize") ? (await service.catalog.get()).instructions : undefined,
    service.handlers.filter(({ method }) => methods.includes(method)),
  );
  // A stream carries progress, and is also how we learn that the client of a run has left.
  const needsStream = parsedBody.params?._meta?.progressToken !== undefined ||
    /^skill_run_/.test(parsedBody.params?.name);
  const transport = new WebStandardStreamableHTTPServerTransport({
    enableJsonResponse: !needsStream,
    keepAliveMs: 1_000,
  });
  await server.connect(transport);
  const clientId = request.headers.get(CLIENT_HEADER);
  const keyOf = (id: unknown): string => JSON.stringify([clientId, id]);
  if (parsedBody.method === "notifications/cancelled") {
    await streaming.get(keyOf(parsedBody.params?.requestId))?.close();
  }
  if (needsStream) {
    if (clientId) streaming.set(keyOf(parsedBody.id), server);
    info.completed.catch(() => {}).then(() => (streaming.delete(keyOf(parsedBody.id)), server.close()));
  }
  const response = await transport.handleRequest(request, { parsedBody });
  if (parsedBody.method === "initialize" && service.context.toolsets.includes("run")) {
    response.headers.set(CLIENT_HEADER, crypto.randomUUID());
  }
  return response;
}

/** Serves until `stopped` resolves, then finishes the requests that it has. */
export async function serveHttp(
  context: Context,
  catalogBytes: number,
  access: Access & Address,
  stopped: Promise<void>,
): Promise<void> {
  const service = new Service(context, catalogBytes);
  const route = async (request: Request, info: Deno.ServeHandlerInfo): Promise<Response> => {
    const path = URL.parse(request.url)?.pathname;
    if (path === "/health") {
      const isReady = await within(2_000, context.session.use((library) => library.ping()).catch(() => false));
      return Response.json({ status: isReady ? "ok" : "starting" }, { status: isReady ? 200 : 503 });
    }
    return checkAccess(request, access) ??
      (path === "/mcp" ? await answer(service, request, info) : refusal(404, "MCP is served at /mcp"));
  };
  let server: Deno.HttpServer;
  try {
    server = Deno.serve({
      hostname: access.hostname,
      port: access.port,
      onListen: ({ hostname, port }) =>
        log("info", `Listening on http://${hostname.includes(":") ? `[${hostname}]` : hostname}:${port}/mcp`),
      onError: (error) => refusal(500, explain(error)),
    }, route);
  } catch (error) {
    throw new Refusal(`Cannot listen on ${access.hostname}:${access.port}: ${messageOf(error)}`);
  }
  await stopped;
  await within(DRAIN_MS, server.shutdown());
}
