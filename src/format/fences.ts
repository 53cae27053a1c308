import { assertSize, Refusal } from "../shared/errors.ts";
import { LIMITS } from "../shared/limits.ts";
import { encode } from "../shared/text.ts";
import { startsEntry } from "./entries.ts";

/** Offsets into a Markdown file that has frontmatter. */
export interface Fences {
  open: number;
  yamlStart: number;
  yamlEnd: number;
  bodyStart: number;
}

/** Skips white space and HTML comments, such as a generator's banner. */
function skipBanner(text: string): number {
  const piece = /\s+|<!--[^]*?-->/y;
  let position = 0;
  while (piece.test(text)) position = piece.lastIndex;
  return position;
}

/**
 * Where Markdown begins when the closing fence was forgotten: at a blank line before unindented text that is no field.
 * Taking a later rule for the fence would lose instructions, but overruling it needs a heading as well.
 */
function forgottenFence(source: string, hasLaterFence: boolean): number | undefined {
  const blank = /(?<=\n)\r?\n(?=\S)/g;
  const prose = /^[^\s#].*/gm;
  for (let gap = blank.exec(source); gap; gap = blank.exec(source)) {
    prose.lastIndex = gap.index;
    const line = prose.exec(source);
    const hasHeading = source[blank.lastIndex] === "#";
    if (!line) return hasLaterFence ? undefined : gap.index;
    const isYaml = /^(?:- |[^:]{1,60}:(?:\s|$))/.test(line[0]) && (hasLaterFence || startsEntry(line[0]));
    if (!isYaml && (hasHeading || !hasLaterFence)) return gap.index;
    blank.lastIndex = line.index;
  }
}

export function findFences(text: string): Fences {
  const open = skipBanner(text);
  const opening = /-{3,}[ \t\xa0]*(?:\r\n|\r|\n)/y;
  opening.lastIndex = open;
  if (!opening.test(text)) throw new Refusal("no frontmatter: the file must begin with a --- line");
  const yamlStart = opening.lastIndex;
  const closing = /[\r\n](?:-{3,}|\.{3})[ \t\xa0]*(?:\r\n|\r|\n|$)/g;
  closing.lastIndex = yamlStart - 1;
  const close = closing.exec(text);
  const fenceAt = close ? close.index + 1 : text.length;
  const bodyAt = forgottenFence(
    text.slice(yamlStart, Math.min(fenceAt, yamlStart + LIMITS.frontmatterBytes)),
    close !== null,
  );
  if (!close && bodyAt === undefined) {
    throw new Refusal("the frontmatter is never closed: add a --- line after its last field");
  }
  const yamlEnd = bodyAt === undefined ? fenceAt : yamlStart + bodyAt;
  if ((yamlEnd - yamlStart) * 3 > LIMITS.frontmatterBytes) {
    assertSize("the frontmatter", encode(text.slice(yamlStart, yamlEnd)).length, LIMITS.frontmatterBytes);
  }
  return { open, yamlStart, yamlEnd, bodyStart: bodyAt === undefined ? closing.lastIndex : yamlEnd };
}

/** Where the body's text starts: the customary blank line after the fence is not part of it. */
export function bodyTextStart(text: string, { bodyStart }: Fences): number {
  return bodyStart + (/^(?:\r\n|\r|\n)/.exec(text.slice(bodyStart, bodyStart + 2))?.[0].length ?? 0);
}

/** The body, the same whichever line ends the file was saved with. */
export function bodyOf(text: string, fences: Fences = findFences(text)): string {
  const body = text.slice(bodyTextStart(text, fences));
  return text.slice(fences.open, fences.yamlStart).includes("\r") ? body.replace(/\r\n?/g, "\n") : body;
}
