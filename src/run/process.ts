// The one place where a child process starts. There is no shell, so arguments stay text.
import { encode } from "../shared/text.ts";
import { within } from "../shared/time.ts";
import { Capture, secretForms } from "./output.ts";
import { adopt, MARK_VARIABLE, release, signalGroup, sweep } from "./reaper.ts";

export interface ProcessRequest {
  command: string[];
  /** The whole environment. */
  env: Record<string, string>;
  cwd?: string;
  stdin?: string;
  seconds: number;
  signal?: AbortSignal;
  secrets?: string[];
  /** Leave background helpers alone when the process ends by itself. */
  keepHelpers?: boolean;
}

export interface ProcessResult {
  /** Null when the process was stopped. */
  exit_code: number | null;
  stdout: string;
  stderr: string;
  timed_out: boolean;
  truncated: boolean;
  duration_ms: number;
}

const GRACE_MS = 200;

/** Throws Deno.errors.NotFound when there is no such program. */
export async function runProcess(request: ProcessRequest): Promise<ProcessResult> {
  const { command: [program, ...args], cwd, stdin, signal } = request;
  signal?.throwIfAborted();
  const mark = request.keepHelpers ? undefined : crypto.randomUUID();
  const started = performance.now();
  const child = new Deno.Command(program, {
    args,
    cwd,
    clearEnv: true,
    env: mark ? { ...request.env, [MARK_VARIABLE]: mark } : request.env,
    // Its own session: one signal reaches all its children, and it has no terminal to prompt on.
    detached: Deno.build.os !== "windows",
    stdin: stdin === undefined ? "null" : "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  child.ref();
  adopt(child.pid, mark);
  // A script need not read its input.
  if (stdin !== undefined) ReadableStream.from([encode(stdin)]).pipeTo(child.stdin).catch(() => {});

  const secrets = secretForms(request.secrets ?? []);
  const captures = [new Capture(secrets), new Capture(secrets)];
  const readers = [child.stdout, child.stderr].map((stream) => stream.getReader({ mode: "byob" }));
  const drained = Promise.allSettled(readers.map((reader, index) => captures[index].drain(reader)));

  const cancelled = Promise.withResolvers<"cancelled">();
  const cancel = (): void => cancelled.resolve("cancelled");
  signal?.addEventListener("abort", cancel);
  const outcome = await within(request.seconds * 1000, Promise.race([child.status, cancelled.promise]));
  signal?.removeEventListener("abort", cancel);
  const duration_ms = Math.round(performance.now() - started);
  const hasExited = typeof outcome === "object";
  if (!hasExited) {
    signalGroup(child.pid, "SIGTERM");
    await within(GRACE_MS, child.status);
    signalGroup(child.pid, "SIGKILL");
  }

  // A child that still holds the pipes may be a filter with output to flush, or may never let go.
  const isDrained = await within(GRACE_MS, drained);
  release(child.pid);
  if (!isDrained || !hasExited) sweep();
  if (!isDrained && !await within(GRACE_MS, drained)) { for (const reader of readers) reader.cancel().catch(() => {}); }

  const [stdout, stderr] = captures.map((capture) => capture.finish());
  return {
    exit_code: hasExited ? outcome.code : null,
    stdout: stdout.text,
    stderr: stderr.text,
    timed_out: outcome === undefined,
    truncated: stdout.truncated || stderr.truncated,
    duration_ms,
  };
}
