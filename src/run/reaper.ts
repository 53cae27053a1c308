// Ends all that a run started: its process group, and what left the group but still carries the run's mark.
import { attempt } from "../shared/errors.ts";

export const MARK_VARIABLE = "SKILLSHELF_RUN";
const SWEEP_DELAY_MS = 100;

const liveGroups = new Map<number, string | undefined>();
const endedMarks = new Set<string>();

function outputOf(command: string, args: string[]): string {
  const result = attempt(() => new Deno.Command(command, { args, stdin: "null", stderr: "null" }).outputSync());
  return new TextDecoder().decode(result?.stdout);
}

/** Deno keeps /proc from a process that has given up any permission, so the system's tools look. */
function markedProcesses(marks: string[]): number[] {
  const entries = marks.map((mark) => `${MARK_VARIABLE}=${mark}`);
  if (Deno.build.os !== "linux") {
    const lines = outputOf("ps", ["-axEww", "-o", "pid=,command="]).split("\n");
    return lines.filter((line) => entries.some((entry) => line.includes(entry))).map((line) => parseInt(line));
  }
  const grep = ["grep", "-lsF", ...entries.flatMap((entry) => ["-e", entry]), "{}", "+"];
  const found = outputOf("find", ["/proc", "-maxdepth", "2", "-path", "/proc/[0-9]*/environ", "-exec", ...grep]);
  return [...found.matchAll(/^\/proc\/(\d+)\//gm)].map((match) => Number(match[1]));
}

export function signalGroup(pid: number, signal: "SIGTERM" | "SIGKILL"): void {
  if (Deno.build.os === "windows") outputOf("taskkill", ["/pid", String(pid), "/T", "/F"]);
  else attempt(() => Deno.kill(-pid, signal));
}

export function sweep(): void {
  const marks = [...endedMarks];
  endedMarks.clear();
  if (marks.length === 0 || Deno.build.os === "windows") return;
  // Again, in case one forked while it was being found.
  for (
    let round = 0, pids = markedProcesses(marks);
    pids.length > 0 && round < 5;
    round++, pids = markedProcesses(marks)
  ) {
    for (const pid of pids) attempt(() => Deno.kill(pid, "SIGKILL"));
  }
}

export function adopt(pid: number, mark: string | undefined): void {
  liveGroups.set(pid, mark);
}

/** Without a mark, helpers that the process left on purpose, such as git's credential cache, live on. */
export function release(pid: number): void {
  const mark = liveGroups.get(pid);
  liveGroups.delete(pid);
  if (!mark) return;
  if (Deno.build.os !== "windows") signalGroup(pid, "SIGKILL");
  // After the reply, because looking at every process takes longer than most scripts.
  if (endedMarks.size === 0) setTimeout(sweep, SWEEP_DELAY_MS);
  endedMarks.add(mark);
}

addEventListener("unload", () => {
  for (const pid of liveGroups.keys()) {
    signalGroup(pid, "SIGKILL");
    release(pid);
  }
  sweep();
});
