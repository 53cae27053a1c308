// @ts-types="@modelcontextprotocol/sdk/shared/protocol"
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import {
  ErrorCode,
  type Result,
  type ServerNotification,
  type ServerRequest,
} from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod/v4";
import { isExpected, messageOf } from "../shared/errors.ts";
import { log } from "../shared/log.ts";

export type Extra = RequestHandlerExtra<ServerRequest, ServerNotification>;

export interface Handler {
  method: string;
  schema: z.ZodObject<{ method: z.ZodLiteral<string> }>;
  handle(request: { method: string; params?: unknown }, extra: Extra): Promise<Result>;
}

export const pageParams = z.object({ cursor: z.string().optional() });
export const uriParams = z.object({ uri: z.string() });

/** What to tell the client. A bug's stack goes to the log. */
export function explain(error: unknown): string {
  if (isExpected(error)) return messageOf(error);
  log("error", (error as Error)?.stack ?? String(error));
  return `skillshelf failed unexpectedly, and its log has the details: ${messageOf(error)}`;
}

/** The SDK answers bad params with "internal error", so they are checked here. */
export function handler<Params extends z.ZodType>(
  method: string,
  params: Params,
  run: (params: z.output<Params>, extra: Extra) => Promise<object> | object,
): Handler {
  const failure = (code: ErrorCode, message: string): Error => Object.assign(new Error(message), { code });
  return {
    method,
    schema: z.looseObject({ method: z.literal(method) }),
    async handle(request, extra) {
      const parsed = params.safeParse(request.params ?? {});
      if (!parsed.success) {
        throw failure(ErrorCode.InvalidParams, `Invalid params for ${method}: ${z.prettifyError(parsed.error)}`);
      }
      try {
        return await run(parsed.data, extra) as Result;
      } catch (error) {
        throw failure(isExpected(error) ? ErrorCode.InvalidParams : ErrorCode.InternalError, explain(error));
      }
    },
  };
}
