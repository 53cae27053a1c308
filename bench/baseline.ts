// The yardstick B: a one-tool server as the SDK's own guide builds it. With a port, it serves HTTP.
// @ts-types="@modelcontextprotocol/sdk/server/mcp"
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
// @ts-types="@modelcontextprotocol/sdk/server/stdio"
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

function createServer(): McpServer {
  const server = new McpServer({ name: "baseline", version: "1" });
  server.registerTool(
    "echo",
    { inputSchema: { text: z.string() } },
    ({ text }) => ({ content: [{ type: "text", text }] }),
  );
  return server;
}

if (Deno.args.length === 0) await createServer().connect(new StdioServerTransport());
else {
  // @ts-types="@modelcontextprotocol/sdk/server/webStandardStreamableHttp"
  const http = await import("@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js");
  const onListen = ({ port }: Deno.NetAddr): void => console.error(`Listening on http://127.0.0.1:${port}/mcp`);
  Deno.serve({ hostname: "127.0.0.1", port: Number(Deno.args[0]), onListen }, async (request) => {
    const transport = new http.WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    await createServer().connect(transport);
    return await transport.handleRequest(request);
  });
}
