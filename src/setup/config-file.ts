// Adds our entry to a client's file, or removes it, and leaves the rest as it was.
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { writeAtomic } from "../shared/atomic.ts";
import { eventualReal, lstatOf, statOf } from "../shared/disk.ts";
import { attempt, messageOf, Refusal } from "../shared/errors.ts";
import { decodeText } from "../shared/text.ts";
import type { Client } from "./clients.ts";

type Table = Record<string, unknown>;

export interface ConfigFormat {
  parse(text: string): unknown;
  /** Undefined removes the key. */
  set(text: string, path: string[], value: unknown): string;
}

const SERVER_NAME = "skillshelf";

function isTable(value: unknown): value is Table {
  return Object.prototype.toString.call(value) === "[object Object]";
}

export function valueAt(config: unknown, path: string[]): unknown {
  return path.reduce((value, key) => isTable(value) ? value[key] : undefined, config);
}

export function withValue(table: Table, [key, ...rest]: string[], value: unknown): Table {
  const changed = { ...table, [key]: rest.length > 0 ? withValue(table[key] as Table ?? {}, rest, value) : value };
  if (changed[key] === undefined) delete changed[key];
  return changed;
}

async function formatOf(file: string): Promise<ConfigFormat> {
  return file.endsWith(".toml") ? (await import("./toml.ts")).toml : (await import("./jsonc.ts")).jsonc;
}

/** The text with our entry for `command`, or without one. Keys that the user added to the entry, such as `env`, stay. */
export async function editConfig(
  file: string,
  given: string,
  client: Client,
  command: string[] | undefined,
): Promise<string> {
  const format = await formatOf(file);
  const mark = given.startsWith("\uFEFF") ? "\uFEFF" : "";
  let text = given.slice(mark.length);
  const config = format.parse(text);
  if (!isTable(config)) throw new Refusal("it does not hold an object");
  const path = [...client.table(config), SERVER_NAME];
  const wrong = path.find((_, index) => {
    const value = valueAt(config, path.slice(0, index + 1));
    return value !== undefined && !isTable(value);
  });
  if (wrong) throw new Refusal(`its ${wrong} is not an object`);

  const old = valueAt(config, path) as Table | undefined;
  if (command && old && ["url", "httpUrl", "serverUrl"].some((key) => key in old)) {
    throw new Refusal(`its ${SERVER_NAME} entry is an HTTP server, which --remove would take out`);
  }
  // Run again with no options, as after moving skillshelf, setup must not turn a read-only server into a writable one.
  const oldWords = [old?.command ?? [], old?.args ?? []].flat().map(String);
  const keptOptions = command?.at(-1) === "serve" && oldWords.includes("serve")
    ? oldWords.slice(oldWords.indexOf("serve") + 1)
    : [];
  const entry = command && { ...old, ...client.entry([...command, ...keptOptions]) };
  if (isDeepStrictEqual(old, entry)) return given;
  if (!old || !entry) text = format.set(text, path, entry);
  else {for (const key of Object.keys(entry).filter((key) => !isDeepStrictEqual(old[key], entry[key]))) {
      text = format.set(text, [...path, key], entry[key]);
    }}

  // An emptied table may be gone with our entry, so both sides get one.
  const [actual, wanted] = [attempt(() => format.parse(text)), config].map((table) =>
    isTable(table) && withValue(table, path, undefined)
  );
  if (isDeepStrictEqual(actual, wanted) && isDeepStrictEqual(valueAt(format.parse(text), path), entry)) {
    return mark + text;
  }
  throw new Refusal("its layout cannot be edited safely");
}

export interface ConfigChange {
  file: string;
  changed: boolean;
  backup?: string;
}

function readConfig(file: string): string {
  const text = lstatOf(file) ? decodeText(Deno.readFileSync(file)) : "";
  if (text === undefined) throw new Refusal("it is not UTF-8 text");
  return text;
}

export async function isSetUp(file: string, client: Client): Promise<boolean> {
  const format = await formatOf(file);
  const config = attempt(() => format.parse(readConfig(file).replace(/^\uFEFF/, "")));
  return isTable(config) && valueAt(config, [...client.table(config), SERVER_NAME]) !== undefined;
}

export async function updateConfig(file: string, client: Client, command: string[] | undefined): Promise<ConfigChange> {
  let before: string, after: string;
  try {
    before = readConfig(file);
    after = await editConfig(file, before, client, command);
  } catch (error) {
    throw new Refusal(`Left ${file} alone: ${messageOf(error)}. Correct it, or paste in what --print shows`);
  }
  if (after === before) return { file, changed: false };
  const old = statOf(file);
  const backup = old && `${file}.${new Date().toISOString().replace(/[-:.]/g, "")}.bak`;
  Deno.mkdirSync(dirname(file), { recursive: true });
  if (backup) writeAtomic(backup, before, 0o600);
  // Through a link, so that a dotfile manager's link stays one.
  writeAtomic(eventualReal(file), after, old?.mode ?? undefined);
  return { file, changed: true, backup };
}
