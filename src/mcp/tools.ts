// @ts-types="@modelcontextprotocol/sdk/types"
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod/v4";
import type { AssetPage } from "../library/assets.ts";
import { Refusal } from "../shared/errors.ts";
import { didYouMean } from "../shared/nearest.ts";
import { quote } from "../shared/text.ts";
import { callTool } from "../tools/call.ts";
import { getDetail } from "../tools/get-detail.ts";
import { inputSchemaOf, TOOLS } from "../tools/index.ts";
import type { Context, Tool } from "../tools/tool.ts";
import type { CatalogCache } from "./catalog.ts";
import { explain, type Extra, type Handler, handler, pageParams } from "./handlers.ts";

const PROGRESS_MS = 1_000;

function render(tool: Tool, output: unknown, wantsMarkdown: boolean): CallToolResult["content"] {
  if (wantsMarkdown && tool.markdown) return [{ type: "text", text: tool.markdown(output) }];
  if (!(output as AssetPage).is_image) return [{ type: "text", text: JSON.stringify(output) }];
  const { data, ...facts } = output as AssetPage;
  return [{ type: "text", text: JSON.stringify(facts) }, { type: "image", data, mimeType: facts.mime_type }];
}

function unknownTool(name: string, offered: Tool[]): Refusal {
  const names = offered.map((tool) => tool.name);
  const toolset = TOOLS.find((tool) => tool.name === name)?.toolset;
  if (!toolset) {
    return new Refusal(
      `There is no tool ${quote(name)}.${didYouMean(name, names) || ` There are: ${names.join(", ")}`}`,
    );
  }
  const flag = toolset === "run" ? "--allow-run" : `${toolset} in --toolsets`;
  return new Refusal(`${name} is off on this server: its owner can start it with ${flag}, and without --read-only`);
}

/** Tells a client that asked for progress, once a second, that the call is alive. */
function reportProgress({ _meta, sendNotification }: Extra): Disposable | undefined {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  const timer = setInterval(() => {
    const params = { progressToken, progress: ++progress, message: `Working for ${progress} s` };
    sendNotification({ method: "notifications/progress", params }).catch(() => {});
  }, PROGRESS_MS);
  return { [Symbol.dispose]: () => clearInterval(timer) };
}

export function toolHandlers(context: Context, catalog: CatalogCache): Handler[] {
  const offered = TOOLS.filter(({ toolset, name }) =>
    context.toolsets.includes(toolset) && !(context.transport === "http" && name === "skill_set_directory")
  );
  const schemas = new Map(offered.map((tool) => [tool, inputSchemaOf(tool)]));
  const describe = (tool: Tool, listing: string): object => ({
    name: tool.name,
    description: tool === getDetail && listing ? `${tool.description}\n\n${listing}` : tool.description,
    inputSchema: schemas.get(tool),
    annotations: tool.hints,
    _meta: tool.toolset === "use" ? { "anthropic/alwaysLoad": true } : undefined,
  });
  const callParams = z.object({ name: z.string(), arguments: z.custom<Record<string, unknown>>().optional() });

  return [
    handler("tools/list", pageParams, async () => {
      catalog.forget();
      const { forTool } = await catalog.get();
      return { tools: offered.map((tool) => describe(tool, forTool)) };
    }),
    handler("tools/call", callParams, async ({ name, arguments: given = {} }, extra): Promise<CallToolResult> => {
      try {
        const tool = offered.find((tool) => tool.name === name);
        if (!tool) throw unknownTool(name, offered);
        using _progress = reportProgress(extra);
        const signal = tool.toolset === "run" && context.signal
          ? AbortSignal.any([extra.signal, context.signal])
          : extra.signal;
        return {
          content: render(tool, await callTool(tool, given, { ...context, signal }), given.markdown_output === true),
        };
      } catch (error) {
        return {
          isError: true,
          content: [{ type: "text", text: extra.signal.aborted ? "Cancelled" : explain(error) }],
        };
      }
    }),
  ];
}
