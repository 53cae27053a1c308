import { editEnv, type EnvChange, parseEnv } from "../../format/dotenv.ts";
import { setMode, writeAtomic } from "../../shared/atomic.ts";
import { lstatOf } from "../../shared/disk.ts";
import { assertSize, Refusal } from "../../shared/errors.ts";
import { LIMITS } from "../../shared/limits.ts";
import { child, TEMP_MARK } from "../../shared/paths.ts";
import { encode, lineEnding, quote } from "../../shared/text.ts";
import { envKeys, readEnvText } from "../env-file.ts";
import type { SkillFolder } from "../guard.ts";
import { makeFolder, type Writer } from "./writer.ts";

/** Only appends, and is kept out of the trash: undoing it would expose the secrets. */
function ignoreEnv(folder: SkillFolder): void {
  const file = folder.target([".gitignore"]);
  const old = lstatOf(file)?.isFile ? Deno.readTextFileSync(file) : "";
  const lines = [...old === "" || old.endsWith("\n") ? [] : [""], "/.env", `/.env${TEMP_MARK}*`, ""];
  Deno.writeTextFileSync(file, lines.join(lineEnding(old)), { append: true });
}

/** Unlike other changes, this keeps no previous version: a secret that is removed should be gone. */
export function setEnv(writer: Writer, name: string, change: EnvChange, needsIgnoring: boolean): Promise<string[]> {
  return writer.changeSkill(name, async (folder) => {
    const layer = folder.writeLayer;
    const file = child(layer.dir, ".env");
    const old = lstatOf(file);
    if (old && !old.isFile) throw new Refusal(`Cannot change the .env of ${quote(name)}: ${file} is not a plain file`);
    const shipped = folder.overlay ? parseEnv(readEnvText(folder, folder.layers[0])) : {};
    const before = readEnvText(folder, layer);
    const own = parseEnv(before);
    const stuck = change.remove?.find((key) => key in shipped && !(key in own));
    if (stuck) {
      throw new Refusal(`Cannot remove ${quote(stuck)}: it comes with the protected skill. Set a value to override it`);
    }
    const after = editEnv(before, change);
    assertSize("The .env", encode(after).length, LIMITS.envFileBytes);
    if (after !== before) {
      makeFolder(layer.dir, 0o700);
      if (needsIgnoring) ignoreEnv(folder);
      writeAtomic(file, after, 0o600);
    } else if (old) setMode(file, 0o600);
    return await envKeys(writer.library.open(folder.skill));
  });
}
