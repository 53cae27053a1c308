// Bare clients, so that what is timed is the server.
import { type ChildProcess, spawn } from "node:child_process";
import { createInterface } from "node:readline";

export type Arguments = Record<string, unknown>;
type Reply = {
  id: number;
  result?: { isError?: boolean; content?: { text: string }[]; tools?: { name: string }[] };
  error?: unknown;
};

export abstract class Client {
  protected readonly child: ChildProcess;
  #lastId = 0;

  constructor([program, ...args]: string[], env: Record<string, string>, stderr: "ignore" | "pipe") {
    this.child = spawn(program, args, { env, stdio: ["pipe", "pipe", stderr] });
  }

  protected abstract exchange(message: { id: number }): Promise<Reply>;

  /** Throws on a failure: a quick error is not a quick answer. */
  async request(method: string, params: Arguments = {}): Promise<NonNullable<Reply["result"]>> {
    const message = { jsonrpc: "2.0", id: ++this.#lastId, method, params };
    const reply = await this.exchange(message);
    // Some peers report a failure only in the text.
    if (
      !reply.result || reply.result.isError || /^(?:Error|Unknown tool)/.test(reply.result.content?.[0]?.text ?? "")
    ) throw new Error(`${JSON.stringify(message).slice(0, 200)}: ${JSON.stringify(reply).slice(0, 400)}`);
    return reply.result;
  }

  call(name: string, args: Arguments): Promise<unknown> {
    return this.request("tools/call", { name, arguments: args });
  }

  /** In MB: the resident size now, or its peak. Only Linux tells. */
  memory(field: "VmRSS" | "VmHWM"): number {
    if (Deno.build.os !== "linux") return NaN;
    return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(Deno.readTextFileSync(`/proc/${this.child.pid}/status`))![1]) *
      1024 / 1e6;
  }

  async close(): Promise<void> {
    const exited = new Promise((resolve) => this.child.once("exit", resolve));
    this.child.kill();
    await exited;
  }
}

export class StdioClient extends Client {
  readonly #waiting = new Map<number, (reply: Reply) => void>();

  static async start(command: string[], env: Record<string, string>): Promise<StdioClient> {
    const client = new StdioClient(command, env, "ignore");
    createInterface({ input: client.child.stdout! }).on("line", (line) => {
      const reply: Reply | undefined = line.startsWith("{") ? JSON.parse(line) : undefined;
      if (reply) client.#waiting.get(reply.id)?.(reply);
    });
    client.child.once(
      "exit",
      (code) => client.#waiting.forEach((resolve, id) => resolve({ id, error: `exited with ${code}` })),
    );
    await client.request("initialize", {
      protocolVersion: "2025-06-18",
      capabilities: {},
      clientInfo: { name: "bench", version: "1" },
    });
    client.child.stdin!.write('{"jsonrpc":"2.0","method":"notifications/initialized"}\n');
    return client;
  }

  protected exchange(message: { id: number }): Promise<Reply> {
    this.child.stdin!.write(`${JSON.stringify(message)}\n`);
    return new Promise<Reply>((resolve) => this.#waiting.set(message.id, resolve)).finally(() =>
      this.#waiting.delete(message.id)
    );
  }
}

export const TOKEN = "benchmark-token";

export class HttpClient extends Client {
  #url = "";

  static async start(command: string[], env: Record<string, string>): Promise<HttpClient> {
    const client = new HttpClient(command, { ...env, SKILLSHELF_TOKEN: TOKEN }, "pipe");
    client.#url = await new Promise((resolve, reject) => {
      client.child.once("exit", () => reject(new Error(`${command.join(" ")} exited`)));
      client.child.stderr!.on("data", (text) => /http:\S+/.exec(String(text))?.forEach((url) => resolve(url)));
    });
    return client;
  }

  protected async exchange(message: { id: number }): Promise<Reply> {
    const headers = {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      authorization: `Bearer ${TOKEN}`,
    };
    const text = await (await fetch(this.#url, { method: "POST", headers, body: JSON.stringify(message) })).text();
    return JSON.parse(text.slice(text.indexOf("{")));
  }
}
