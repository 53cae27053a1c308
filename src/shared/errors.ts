import { formatBytes } from "./limits.ts";

/** A failure that the user can act on, as opposed to a bug. The message names the cause and what to do. */
export class Refusal extends Error {
  override name = "Refusal";
}

/** A command line that cannot be understood: exit status 2. */
export class UsageError extends Refusal {
  override name = "UsageError";
}

const SYSTEM_CAUSES: Record<string, string> = {
  ENOSPC: "The disk is full: free some space and try again",
  EDQUOT: "The disk quota is used up: free some space and try again",
  EROFS: "The file system is read-only: use a writable folder",
  EACCES: "Permission is denied: check the owner and mode of the folder",
  EPERM: "Permission is denied: check the owner and mode of the folder",
  ENAMETOOLONG: "The name is too long for this file system: use a shorter one",
};

export function errorCode(error: unknown): string | undefined {
  return (error as { code?: string } | undefined)?.code;
}

/** Whether the cause lies with the input or the machine rather than with this program. */
export function isExpected(error: unknown): boolean {
  return error instanceof Refusal || error instanceof Deno.errors.NotCapable ||
    (error instanceof Error && /\(os error \d+\)/.test(error.message));
}

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const cause = SYSTEM_CAUSES[errorCode(error) ?? ""];
  return cause ? `${cause} (${error.message})` : error.message;
}

/** For work whose failure only means "not there" or "not worth having", such as a stat or a cache write. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export function assertSize(what: string, bytes: number, limit: number): void {
  if (bytes > limit) throw new Refusal(`${what} has ${bytes} bytes: the limit is ${formatBytes(limit)}`);
}
