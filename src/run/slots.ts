import { LIMITS } from "../shared/limits.ts";

let running = 0;
const waiting: (() => void)[] = [];

/** Runs past the cap wait their turn. Their time limit starts when they do. */
export async function inSlot<T>(work: () => Promise<T>): Promise<T> {
  if (running < LIMITS.concurrentRuns) running++;
  else await new Promise<void>((resolve) => waiting.push(resolve));
  try {
    return await work();
  } finally {
    const next = waiting.shift();
    if (next) next();
    else running--;
  }
}
