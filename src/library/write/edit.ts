import { basename } from "node:path";
import { pastedHeaderWarnings, replacePassage, setBody, setFields } from "../../format/edit.ts";
import { findFences } from "../../format/fences.ts";
import { readFrontmatter } from "../../format/frontmatter.ts";
import { type Header, readHeader } from "../../format/header.ts";
import { isSkillFileName } from "../../format/spec.ts";
import { isMapping, type Mapping } from "../../format/yaml.ts";
import { assertSize, attempt, messageOf, Refusal } from "../../shared/errors.ts";
import { LIMITS } from "../../shared/limits.ts";
import { decodeText, encode, lineEnding, quote, withLineEnding } from "../../shared/text.ts";
import { findFile } from "../files.ts";
import type { SkillFolder } from "../guard.ts";

import { assertValidName } from "./create.ts";
import type { Target, Writer } from "./writer.ts";

export interface EditRequest {
  name: string;
  description?: string;
  body?: string;
  frontmatter?: Mapping;
  path?: string;
  old_text?: string;
  new_text?: string;
}

export interface Edited {
  edited: boolean;
  name: string;
  path: string;
  /** The previous version. */
  trash_path?: string;
  warnings?: string[];
  message: string;
}

/** Whether the target is the SKILL.md of a skill nested in this one. */
export function isNestedSkillFile(writer: Writer, target: Target): boolean {
  return isSkillFileName(basename(target.file)) && writer.library.atPath(target.file).length > 0;
}

function assertServable(folder: SkillFolder, text: string): Header {
  try {
    assertSize("it", encode(text).length, LIMITS.skillFileBytes);
    if (text.includes("\0")) throw new Refusal("it would hold a NUL character");
    return readHeader(text, basename(folder.skill.dir), folder.fileName);
  } catch (error) {
    throw new Refusal(`Nothing was changed, because the skill could no longer be served: ${messageOf(error)}`);
  }
}

function fieldsOf({ frontmatter = {}, description }: EditRequest, text: string): Mapping {
  const fields: Mapping = { ...frontmatter, ...description === undefined ? {} : { description } };
  if (typeof fields.description === "string") fields.description = fields.description.trim();
  if (Array.isArray(fields["allowed-tools"])) fields["allowed-tools"] = fields["allowed-tools"].join(" ");
  if (isMapping(fields.metadata)) {
    const given = Object.entries(fields.metadata).map((
      [key, value],
    ) => [key, typeof value === "object" ? value : String(value)]);
    // A null can only mean that the other keys are to stay.
    const old = given.some(([, value]) => value === null) ? readFrontmatter(text).fields.metadata : undefined;
    const merged = Object.entries({ ...isMapping(old) ? old : {}, ...Object.fromEntries(given) });
    fields.metadata = Object.fromEntries(merged.filter(([, value]) => value !== null));
  }
  return fields;
}

/** A file with no frontmatter at all is mended by giving it fields. */
function withFences(text: string): string {
  const hasFrontmatter = /^\s*---/.test(text) || attempt(() => findFences(text));
  return hasFrontmatter ? text : withLineEnding("---\n---\n\n", lineEnding(text)) + text;
}

function applyEdit(text: string, request: EditRequest, isSkillFile: boolean): string {
  const { body, old_text, new_text } = request;
  const fields = fieldsOf(request, text);
  const changesFields = Object.keys(fields).length > 0;
  if ((old_text === undefined) !== (new_text === undefined) || old_text === "") {
    throw new Refusal("Give both old_text, which must not be empty, and new_text");
  }
  if (!changesFields && body === undefined && old_text === undefined) {
    throw new Refusal("Nothing to change: give description, frontmatter, body, or old_text with new_text");
  }
  if (!isSkillFile && (changesFields || body !== undefined)) {
    throw new Refusal(
      "description, frontmatter and body only apply to SKILL.md: for other files give old_text and new_text",
    );
  }
  if (old_text !== undefined) text = replacePassage(text, old_text, new_text!);
  if (changesFields) text = setFields(withFences(text), fields);
  return body === undefined ? text : setBody(text, body);
}

export function editSkill(writer: Writer, request: EditRequest): Promise<Edited> {
  return writer.changeSkill(request.name, (folder) => {
    const namesSkillFile = !request.path || isSkillFileName(request.path);
    const { path, file, info } = findFile(folder, namesSkillFile ? folder.fileName : request.path!);
    const target = writer.targetOf(folder, path);
    assertSize(quote(path), info.size, LIMITS.writeBytes);
    const before = decodeText(Deno.readFileSync(file));
    if (before === undefined) {
      throw new Refusal(`Cannot edit ${quote(path)}: it is not UTF-8 text. Overwrite it instead`);
    }
    const after = applyEdit(before, request, target.isSkillFile);
    if (after === before) return { edited: false, name: folder.name, path, message: "The file already reads so" };

    const bytes = encode(after);
    assertSize(`After the edit, ${quote(path)}`, bytes.length, LIMITS.writeBytes);
    if (isNestedSkillFile(writer, target) && !target.isSkillFile) assertServable(folder, after);
    const { name, warnings } = target.isSkillFile
      ? assertServable(folder, after)
      : { name: folder.name, warnings: undefined };
    if (name !== folder.name) {
      assertValidName(name);
      if (writer.library.shelf.named(name).length > 0) {
        throw new Refusal(`Cannot rename the skill: ${quote(name)} is taken`);
      }
    }
    const [trash_path] = writer.put(folder, [{ ...target, bytes }], "edited", name);
    return {
      edited: true,
      name,
      path,
      trash_path,
      warnings: [...warnings ?? [], ...pastedHeaderWarnings(request.body)],
      message: `Edited ${path}; restore undoes it`,
    };
  });
}
