import { dirname } from "node:path";
import { writeAll } from "./atomic.ts";
import { attempt } from "./errors.ts";
import { MIB } from "./limits.ts";
import { encode, escapeControls } from "./text.ts";

export const LOG_LEVELS = ["debug", "info", "warning", "error"] as const;
export type LogLevel = typeof LOG_LEVELS[number];

const ROTATE_BYTES = 5 * MIB;
const BACKUPS = 5;

/** Appends a line and rotates the file when it is full. A log that cannot be written never fails the work. */
export function appendLine(path: string, line: string): void {
  attempt(() => {
    const open = (): Deno.FsFile => Deno.openSync(path, { append: true, create: true, mode: 0o600 });
    using file = attempt(open) ?? (Deno.mkdirSync(dirname(path), { recursive: true, mode: 0o700 }), open());
    writeAll(file, encode(`${line}\n`));
    // Several servers share the file: only the one that holds the lock, and still sees it full, rotates.
    if (file.statSync().size < ROTATE_BYTES || !file.tryLockSync(true)) return;
    if (Deno.statSync(path).size < ROTATE_BYTES) return;
    for (let age = BACKUPS; age > 0; age--) {
      attempt(() => Deno.renameSync(age === 1 ? path : `${path}.${age - 1}`, `${path}.${age}`));
    }
  });
}

let threshold: LogLevel = "warning";
let logFile: string | undefined;

export function configureLog(level: LogLevel, file: string | undefined): void {
  threshold = level;
  logFile = file;
}

export function log(level: LogLevel, message: string): void {
  if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(threshold)) return;
  const text = escapeControls(message).replaceAll("\n", "\n    ");
  const line = `${new Date().toISOString()} ${level.toUpperCase()} ${text}`;
  // Asynchronous, because a client that never reads our stderr must not stop the server.
  Deno.stderr.write(encode(`${line}\n`)).catch(() => {});
  if (logFile) appendLine(logFile, line);
}
