import { editEnv, type EnvChange } from "../../format/dotenv.ts";
import { setMode, writeAtomic } from "../../shared/atomic.ts";
import { lstatOf } from "../../shared/disk.ts";
import { assertSize, Refusal } from "../../shared/errors.ts";
import { LIMITS } from "../../shared/limits.ts";
import { child, TEMP_MARK } from "../../shared/paths.ts";
import { encode, lineEnding, quote } from "../../shared/text.ts";
import { envKeys, readEnvText } from "../env-file.ts";
import type { SkillFolder } from "../guard.ts";
import { makeFolder, type Writer } from "./writer.ts";

function ignoreEnv(writer: Writer, folder: SkillFolder): void {
  const target = { path: ".gitignore", file: folder.target([".gitignore"]), isSkillFile: false };
  const old = lstatOf(target.file)?.isFile ? Deno.readFileSync(target.file) : new Uint8Array();
  const ending = lineEnding(new TextDecoder().decode(old));
  const added = [...old.length === 0 || old.at(-1) === 0x0a ? [] : [""], "/.env", `/.env${TEMP_MARK}*`, ""].join(
    ending,
  );
  writer.put(folder, [{ ...target, bytes: Uint8Array.from([...old, ...encode(added)]) }], "edited");
}

/** Unlike other changes, this keeps no previous version: a secret that is removed should be gone. */
export function setEnv(writer: Writer, name: string, change: EnvChange, needsIgnoring: boolean): Promise<string[]> {
  return writer.changeSkill(name, async (folder) => {
    const layer = folder.writeLayer;
    const file = child(layer.dir, ".env");
    const old = lstatOf(file);
    if (old && !old.isFile) throw new Refusal(`Cannot change the .env of ${quote(name)}: ${file} is not a plain file`);
    const before = readEnvText(folder, layer);
    const after = editEnv(before, change);
    assertSize("The .env", encode(after).length, LIMITS.envFileBytes);
    if (after !== before) {
      makeFolder(layer.dir, 0o700);
      if (needsIgnoring) ignoreEnv(writer, folder);
      writeAtomic(file, after, 0o600);
    } else if (old) setMode(file, 0o600);
    return await envKeys(writer.library.open(folder.skill));
  });
}
