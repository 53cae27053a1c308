// The only reader of a skill's `.env`. Values go to the script runner and nowhere else.
import { realOf, statOf } from "../shared/disk.ts";
import { assertSize, Refusal } from "../shared/errors.ts";
import { LIMITS } from "../shared/limits.ts";
import { child, isWithin } from "../shared/paths.ts";
import { decodeText, quote } from "../shared/text.ts";
import type { Layer, SkillFolder } from "./guard.ts";

export function readEnvText(folder: SkillFolder, layer: Layer): string {
  const file = child(layer.dir, ".env");
  const info = statOf(file);
  // A folder of this name is a Python virtual environment.
  if (!info?.isFile) return "";
  const what = `The .env of skill ${quote(folder.name)}`;
  // Otherwise a skill from elsewhere could name any of the user's files as its own secrets.
  if (!isWithin(layer.real, realOf(file) ?? "")) {
    throw new Refusal(`${what} links out of the skill: make it a plain file`);
  }
  assertSize(what, info.size, LIMITS.envFileBytes);
  const text = decodeText(Deno.readFileSync(file));
  if (text === undefined) throw new Refusal(`${what} is not UTF-8 text: save it as UTF-8`);
  return text;
}

/** The overlay's values win over those that came with a protected skill. */
export async function readEnv(folder: SkillFolder): Promise<Record<string, string>> {
  const texts = folder.layers.map((layer) => readEnvText(folder, layer)).filter(Boolean);
  if (texts.length === 0) return {};
  const { parseEnv } = await import("../format/dotenv.ts");
  return Object.assign({}, ...texts.map(parseEnv));
}

export async function envKeys(folder: SkillFolder): Promise<string[]> {
  return Object.keys(await readEnv(folder)).sort();
}
