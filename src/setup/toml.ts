import { parse, stringify } from "smol-toml";
import { patch } from "toml-patch";
import { messageOf, Refusal } from "../shared/errors.ts";
import { lineEnding, withLineEnding } from "../shared/text.ts";
import { type ConfigFormat, valueAt, withValue } from "./config-file.ts";

export const toml: ConfigFormat = {
  parse(text) {
    try {
      return structuredClone(parse(text));
    } catch (error) {
      // Only the first line: the rest quotes the file, which may hold secrets.
      throw new Refusal(`${messageOf(error).split("\n")[0]} on line ${(error as { line?: number }).line}`);
    }
  },

  set(text, path, value) {
    const config = parse(text);
    const isNewTable = path.length === 2 && valueAt(config, path) === undefined &&
      !new RegExp(`^\\s*${path[0]}\\s*=`, "m").test(text);
    if (!isNewTable) return patch(text, withValue(config, path, value));
    const gap = text === "" ? "" : text.endsWith("\n") ? "\n" : "\n\n";
    return text + withLineEnding(`${gap}${stringify(withValue({}, path, value)).trim()}\n`, lineEnding(text));
  },
};
