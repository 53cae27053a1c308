import type { Environment } from "../config/folders.ts";
import { runProcess } from "../run/process.ts";
import { attempt, messageOf } from "../shared/errors.ts";
import { VERSION } from "../shared/version.ts";

export type Handshake = { ok: true; protocol: string; duration_ms: number } | { ok: false; error: string };

const MESSAGES = [
  {
    id: 1,
    method: "initialize",
    params: {
      protocolVersion: "2025-11-25",
      capabilities: {},
      clientInfo: { name: "skillshelf-doctor", version: VERSION },
    },
  },
  { method: "notifications/initialized" },
  // Needs the worker, and has a short answer.
  {
    id: 2,
    method: "completion/complete",
    params: { ref: { type: "ref/prompt", name: "skill" }, argument: { name: "name", value: "\n" } },
  },
];

/** Starts the server as a client would, and checks that it and its worker answer. */
export async function handshake(command: string[], env: Environment): Promise<Handshake> {
  try {
    const stdin = MESSAGES.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("");
    const { stdout, stderr, duration_ms } = await runProcess({
      command,
      env: env as Record<string, string>,
      stdin,
      seconds: 60,
    });
    const replies = stdout.split("\n").map((line) => attempt(() => JSON.parse(line)));
    const [greeting, answer] = [1, 2].map((id) => replies.find((reply) => reply?.id === id));
    if (greeting?.result && answer?.result) return { ok: true, protocol: greeting.result.protocolVersion, duration_ms };
    return {
      ok: false,
      error: (greeting?.error ?? answer?.error)?.message ?? (stderr.trim() || "the server did not answer"),
    };
  } catch (error) {
    return { ok: false, error: messageOf(error) };
  }
}
