// The SDK's own transport leaves a malformed message unanswered, closes on a large one, and loads Node's streams.
// @ts-types="@modelcontextprotocol/sdk/shared/transport"
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
// @ts-types="@modelcontextprotocol/sdk/types"
import { ErrorCode, type JSONRPCMessage, JSONRPCMessageSchema } from "@modelcontextprotocol/sdk/types.js";
import { attempt } from "../shared/errors.ts";
import { formatBytes, KIB, LIMITS, MIB } from "../shared/limits.ts";
import { encode } from "../shared/text.ts";
import { sleep } from "../shared/time.ts";

const NEW_LINE = 0x0a;
/** Past these, input waits, so that a client which stops reading cannot fill our memory. */
const MAX_UNSENT_BYTES = 32 * MIB;
const MAX_UNANSWERED = 64;
const STALL_SECONDS = 60;
const EDGE_CHARS = 300;

export class StdioTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  /** Resolves when the input closes; rejects when the client is gone or does not read. */
  readonly ended = Promise.withResolvers<void>();
  readonly #unanswered = new Set<unknown>();
  #unsent = 0;
  #writing = Promise.resolve();
  #lastWritten = Date.now();

  start(): Promise<void> {
    this.#read().then(this.ended.resolve, this.ended.reject);
    setInterval(() => {
      if (this.#unsent === 0 || Date.now() - this.#lastWritten < STALL_SECONDS * 1000) return;
      this.ended.reject(new Error(`The client has not read its replies for ${STALL_SECONDS} s`));
    }, 5_000);
    return Promise.resolve();
  }

  close(): Promise<void> {
    this.ended.resolve();
    return Promise.resolve(this.onclose?.());
  }

  get isIdle(): boolean {
    return this.#unanswered.size === 0 && this.#unsent === 0;
  }

  send(message: JSONRPCMessage): Promise<void> {
    if (!("method" in message)) this.#unanswered.delete(message.id);
    const bytes = encode(`${JSON.stringify(message)}\n`);
    if (this.#unsent === 0) this.#lastWritten = Date.now();
    this.#unsent += bytes.length;
    return this.#writing = this.#writing.then(async () => {
      for (let written = 0; written < bytes.length; this.#lastWritten = Date.now()) {
        written += await Deno.stdout.write(bytes.subarray(written));
      }
    }).catch(() => this.ended.resolve()).finally(() => this.#unsent -= bytes.length);
  }

  async #read(): Promise<void> {
    const [buffer, decoder] = [new Uint8Array(64 * KIB), new TextDecoder()];
    let [line, size] = ["", 0];
    for (let count = await Deno.stdin.read(buffer); count !== null; count = await Deno.stdin.read(buffer)) {
      for (let chunk = buffer.subarray(0, count); chunk.length > 0;) {
        const end = chunk.indexOf(NEW_LINE) + 1 || chunk.length;
        const isComplete = chunk[end - 1] === NEW_LINE;
        line += decoder.decode(chunk.subarray(0, end), { stream: !isComplete });
        size += end;
        // Of a message that is too large only the ends are kept, where its id is.
        if (size > LIMITS.messageBytes) line = line.slice(0, EDGE_CHARS) + line.slice(-EDGE_CHARS);
        chunk = chunk.subarray(end);
        if (!isComplete) break;
        this.#receive(line, size);
        [line, size] = ["", 0];
        while (this.#unsent > MAX_UNSENT_BYTES) await sleep(5);
        // Slow calls alone only slow the input down: their cancellations must still get through.
        if (this.#unanswered.size > MAX_UNANSWERED) await sleep(1);
      }
    }
    this.#receive(line, size);
  }

  #refuse(id: unknown, code: ErrorCode, message: string): void {
    const isUsable = typeof id === "string" || typeof id === "number";
    this.send({ jsonrpc: "2.0", id: isUsable ? id : null, error: { code, message } } as JSONRPCMessage);
  }

  #receive(line: string, size: number): void {
    if (size > LIMITS.messageBytes) {
      const id = attempt(() => JSON.parse(/[{,]\s*"id"\s*:\s*(\d+|"[^"]*")/.exec(line)![1]));
      return this.#refuse(
        id,
        ErrorCode.InvalidRequest,
        `The message is over the limit of ${formatBytes(LIMITS.messageBytes)}`,
      );
    }
    if (line.trim() === "") return;
    const json = attempt(() => JSON.parse(line));
    if (json === undefined) return this.#refuse(null, ErrorCode.ParseError, "Parse error: send one JSON object a line");
    const { data: message } = JSONRPCMessageSchema.safeParse(json);
    if (!message) {
      return this.#refuse(json?.id, ErrorCode.InvalidRequest, "Invalid request: this is not a JSON-RPC 2.0 message");
    }
    if ("method" in message && "id" in message) this.#unanswered.add(message.id);
    else if ("method" in message && message.method === "notifications/cancelled") {
      this.#unanswered.delete(message.params?.requestId);
    }
    this.onmessage?.(message);
  }
}
