import { parse } from "dotenv";
import { isDeepStrictEqual } from "node:util";
import { Refusal } from "../shared/errors.ts";
import { lineEnding, quote } from "../shared/text.ts";

export type Variables = Record<string, string>;

export function parseEnv(text: string): Variables {
  // dotenv's pattern takes quadratic time on long runs of blank lines; its scanner gives the same result in linear time.
  return parse(text, { fast: true });
}

/** An assignment's start, its value (which quotes may carry over several lines), and the comment after it. */
const ASSIGNMENT =
  /^([ \t\uFEFF]*(?:export[ \t]+)?([\w.-]+)(?:[ \t]*=|:[ \t]))[ \t]*(?:(['"`])(?:\\\3|(?!\3)[^])*\3(?=[ \t]*(?:#|$))|[^#\r\n]*?)((?<![ \t])[ \t]*#.*|(?<![ \t])[ \t]*|)$(\r\n|\r|\n)?/gm;

/** The first quoting that reads back as the value, whatever follows it in the file. */
function spell(key: string, value: string): string {
  const escaped = value.replaceAll("\n", "\\n").replaceAll("\r", "\\r");
  const forms = [`'${value}'`, `"${escaped}"`, `\`${value}\``, value];
  const survives = (form: string): boolean =>
    ["'", '"', "`"].every((mark) =>
      isDeepStrictEqual(parseEnv(`A=${form} #${mark}\nB=${mark}`), { A: value, B: mark })
    );
  const form = value.includes("\0") || !value.isWellFormed() ? undefined : forms.find(survives);
  if (form !== undefined) return form;
  throw new Refusal(
    `Cannot store ${quote(key)}: no .env quoting can hold this value; store it encoded, such as in base64`,
  );
}

export interface EnvChange {
  variables?: Variables;
  remove?: string[];
  clear?: boolean;
}

/** Comments and untouched lines keep their bytes. */
export function editEnv(text: string, { variables = {}, remove = [], clear = false }: EnvChange): string {
  const badKey = Object.keys(variables).find((key) => !/^[A-Za-z_]\w*$/.test(key) || key === "__proto__");
  // The key is not echoed: a secret pasted into the wrong place is the usual cause.
  if (badKey !== undefined) {
    throw new Refusal("A variable's name may hold only letters, digits and _, and no digit first");
  }
  const pending = new Map(Object.entries(variables));
  const isRemoved = (key: string): boolean => clear || remove.includes(key);
  let edited = text.replace(ASSIGNMENT, (whole, start: string, key: string, _mark, comment: string, end = "") => {
    const value = pending.get(key);
    pending.delete(key);
    if (value !== undefined) return `${start}${spell(key, value)}${comment}${end}`;
    if (!isRemoved(key) && !Object.hasOwn(variables, key)) return whole;
    return comment.includes("#") ? comment.trim() + end : "";
  });
  const ending = lineEnding(text);
  if (pending.size > 0 && /[^\r\n]$/.test(edited.slice(-1))) edited += ending;
  for (const [key, value] of pending) edited += `${key}=${spell(key, value)}${ending}`;

  const kept = Object.entries(parseEnv(text)).filter(([key]) => !isRemoved(key));
  if (isDeepStrictEqual(parseEnv(edited), { ...Object.fromEntries(kept), ...variables })) return edited;
  throw new Refusal("Cannot change this .env without disturbing its other values: look for an unclosed quote in it");
}
