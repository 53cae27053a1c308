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
    if (value === undefined) {
      // The library would also remove the comments above the next table.
      const table = new RegExp(
        `(?:\\r?\\n)?^\\[${
          path.join("\\.")
        }(?:\\..*)?\\].*(?:\\r?\\n(?:[ \\t]*(?:#.*)?\\r?\\n)*[ \\t]*[^\\s#[].*)*(?:\\r?\\n)?`,
        "gm",
      );
      if (table.test(text)) {
        return text.replace(
          table,
          (whole) => /^\r?\n/.test(whole) && !text.includes(`\n${whole}`) ? lineEnding(text) : "",
        );
      }
    }
    const config = parse(text);
    const isNewTable = path.length === 2 && valueAt(config, path) === undefined &&
      !new RegExp(`^\\s*${path[0]}\\s*=`, "m").test(text);
    if (!isNewTable) return patch(text, withValue(config, path, value));
    const gap = text === "" ? "" : text.endsWith("\n") ? "\n" : "\n\n";
    return text + withLineEnding(`${gap}${stringify(withValue({}, path, value)).trim()}\n`, lineEnding(text));
  },
};
