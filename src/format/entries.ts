/** One `key: value` of a block mapping with its continuation lines, found by layout alone so that it works on bad YAML. */
export interface Entry {
  key: string;
  indent: string;
  start: number;
  valueStart: number;
  /** After the line end of the value's last line. */
  end: number;
}

const KEY = /^(?:"([^"]*)"|'([^']*)'|([\p{L}\p{N}_$][\p{L}\p{M}\p{N}_$./-]*))[ \t]*:(?=\s|$)/u;
/** Typed without the space, or with an input method's wide colon. */
const HASTY_KEY = /^([a-z][a-z_-]+)(?::(?!\/\/|:)|：)/;
const CONFLICT_MARKER = /^(?:<{7}|={7}|>{7})/;

export function startsEntry(line: string): boolean {
  return KEY.test(line) || HASTY_KEY.test(line);
}

export function splitEntries(source: string): Entry[] {
  const entries: Entry[] = [];
  // Descriptions are often pasted with unindented examples, whose `user:` lines are no keys.
  let exampleEnd = 0;
  for (const { 0: line, index: start } of source.matchAll(/[^\r\n]+(?:\r\n|\r|\n)?/g)) {
    const content = line.trimStart();
    const indent = line.slice(0, line.length - content.length);
    const current = entries.at(-1);
    const isOuter = start >= exampleEnd && indent.length <= (current?.indent.length ?? Infinity);
    if (content === "" || (isOuter && (content.startsWith("#") || CONFLICT_MARKER.test(content)))) continue;
    const key = isOuter ? KEY.exec(content) ?? HASTY_KEY.exec(content) : null;
    const end = start + line.length;
    if (key) {
      const valueStart = start + indent.length + key[0].length;
      entries.push({ key: key[1] ?? key[2] ?? key[3], indent, start, valueStart, end });
    } else if (current) current.end = end;
    if (isOuter && exampleEnd >= 0 && content.trimEnd().endsWith("<example>")) {
      exampleEnd = source.indexOf("</example>", end);
    }
  }
  return entries;
}

export function findEntry(source: string, key: string): Entry | undefined {
  return splitEntries(source).findLast((entry) => entry.key === key);
}

export function valueText(source: string, entry: Entry): string {
  return source.slice(entry.valueStart, entry.end);
}

/** The lines below the key, when the value is a mapping written there. */
export function nestedBlock(source: string, entry: Entry): { start: number; text: string } | undefined {
  const restOfLine = /^[ \t]*(?:#[^\r\n]*)?(?:\r\n|\r|\n)/.exec(valueText(source, entry));
  if (!restOfLine) return undefined;
  const start = entry.valueStart + restOfLine[0].length;
  const text = source.slice(start, entry.end);
  const first = splitEntries(text)[0];
  const isPreamble = (line: string): boolean => /^(?:#|$)/.test(line.trim());
  return first && text.slice(0, first.start).split(/[\r\n]/).every(isPreamble) ? { start, text } : undefined;
}
