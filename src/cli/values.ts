import { UsageError } from "../shared/errors.ts";
import { quote } from "../shared/text.ts";

export function choice<Choice extends string>(
  flag: string,
  given: string | undefined,
  choices: readonly Choice[],
): Choice | undefined {
  if (given === undefined || choices.includes(given as Choice)) return given as Choice | undefined;
  throw new UsageError(`Cannot use ${flag} ${quote(given)}: choose from ${choices.join(", ")}`);
}

export function number(flag: string, given: string | undefined, most = Infinity): number | undefined {
  if (given === undefined) return undefined;
  if (/^\d*\.?\d+$/.test(given) && Number(given) <= most) return Number(given);
  throw new UsageError(
    `Cannot use ${flag} ${quote(given)}: give a number${most < Infinity ? ` from 0 to ${most}` : ""}`,
  );
}

const UNITS: Record<string, number> = { "": 1, s: 1, m: 60, h: 3600 };
const WEEK = 7 * 24 * 3600;

/** In seconds. */
export function duration(flag: string, given: string | undefined): number | undefined {
  if (given === undefined) return undefined;
  const [, amount, unit] = /^(\d*\.?\d+)([smh]?)$/.exec(given) ?? [];
  if (amount && Number(amount) * UNITS[unit] <= WEEK) return Number(amount) * UNITS[unit];
  throw new UsageError(`Cannot use ${flag} ${quote(given)}: give a time of at most a week, such as 90, 90s, 5m or 1h`);
}
