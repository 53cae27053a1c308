import { Refusal } from "../shared/errors.ts";
import { LIMITS } from "../shared/limits.ts";

/** The position of the first match, or -1. */
export type Matcher = (text: string) => number;

/** Blind to letter case, and to whether an accent is its own code point. */
export function substringMatcher(query: string): Matcher {
  const forms = [...new Set([query, query.normalize("NFC"), query.normalize("NFD")].map((form) => form.toLowerCase()))];
  return (text) => {
    const folded = text.toLowerCase();
    return Math.max(...forms.map((form) => folded.indexOf(form)));
  };
}

/** One text is matched without a pause, and this many steps take about a second at worst. */
const MAX_STEPS_PER_TEXT = 2e8;

/** RE2 takes linear time whatever the pattern. */
export async function regexMatcher(query: string): Promise<Matcher> {
  const { RE2JS, RE2JSException } = await import("re2js");
  try {
    const pattern = RE2JS.compile(query, RE2JS.CASE_INSENSITIVE | RE2JS.MULTILINE);
    if (pattern.programSize() > LIMITS.regexInstructions) {
      throw new Refusal(
        `The pattern compiles to ${pattern.programSize()} steps: the limit is ${LIMITS.regexInstructions}`,
      );
    }
    return (text) => {
      if (text.length * pattern.programSize() > MAX_STEPS_PER_TEXT) {
        throw new Refusal("The pattern is too large for the longest skill here: use a simpler one");
      }
      if (!pattern.test(text)) return -1;
      const match = pattern.matcher(text);
      return match.find() ? match.start() : -1;
    };
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    throw new Refusal(
      `Cannot use the pattern: ${error.message.slice(0, 200)}. RE2 syntax has no look-around or back-references`,
    );
  }
}
