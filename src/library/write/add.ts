import { readHeader } from "../../format/header.ts";
import { composeNote, noteSlug, parseNote, timestamp } from "../../format/note.ts";
import { SKILL_FILE } from "../../format/spec.ts";
import { lstatOf } from "../../shared/disk.ts";
import { assertSize, attempt, Refusal } from "../../shared/errors.ts";
import { LIMITS } from "../../shared/limits.ts";
import { decodeText, encode, quote } from "../../shared/text.ts";

import { isNestedSkillFile } from "./edit.ts";
import type { FileWrite, Writer } from "./writer.ts";

export interface NewAsset {
  path: string;
  content: string;
  encoding?: "text" | "base64";
}

export interface AddedAsset {
  written: true;
  path: string;
  size: number;
  binary: boolean;
  /** The previous version, after an overwrite. */
  trash_path?: string;
  message: string;
}

function bytesOf({ path, content, encoding }: NewAsset): Uint8Array {
  const bytes = encoding === "base64" ? attempt(() => Uint8Array.fromBase64(content)) : encode(content);
  if (!bytes) {
    throw new Refusal(`The content of ${quote(path)} is not valid base64: send it whole, with no data: prefix`);
  }
  assertSize(quote(path), bytes.length, LIMITS.writeBytes);
  return bytes;
}

/** Two paths that are one file on some system, or a file that is another's folder. */
function assertDistinct(writes: FileWrite[]): void {
  const files = writes.map(({ file }) => file.normalize("NFC").toLowerCase().replaceAll("\\", "/"));
  const clash = files.findIndex((file, index) =>
    files.some((other, i) => i !== index && `${other}/`.startsWith(`${file}/`))
  );
  if (clash >= 0) {
    throw new Refusal(`Nothing was written: ${quote(writes[clash].path)} clashes with another of the paths`);
  }
}

/** A SKILL.md in a direct subfolder is a skill of its own. */
function assertTakesNoName({ library }: Writer, path: string, bytes: Uint8Array): void {
  const folder = /^(?:skills\/)?([^/]+)\/skill\.md$/i.exec(path)?.[1];
  const name = folder && attempt(() => readHeader(decodeText(bytes)!, folder, SKILL_FILE).name);
  if (!name || library.shelf.named(name).length === 0) return;
  throw new Refusal(
    `Cannot write ${quote(path)}: it would be a second skill named ${quote(name)}. Put it one folder deeper`,
  );
}

export function addAssets(writer: Writer, name: string, assets: NewAsset[], overwrite: boolean): Promise<AddedAsset[]> {
  const contents = assets.map(bytesOf);
  assertSize("The bulk write", contents.reduce((sum, bytes) => sum + bytes.length, 0), LIMITS.bulkBytes);
  return writer.changeSkill(name, (folder) => {
    const writes = assets.map(({ path }, index): FileWrite => {
      const target = writer.targetOf(folder, path);
      if (target.isSkillFile || isNestedSkillFile(writer, target)) {
        throw new Refusal(`Cannot write ${quote(path)} as an asset: it is a skill's SKILL.md. Use skill_edit`);
      }
      if (/[\\/]$/.test(path)) {
        throw new Refusal(`Cannot write ${quote(path)}: give the path of a file, not of a folder`);
      }
      if (!overwrite && lstatOf(target.file)) {
        throw new Refusal(`${quote(path)} already exists: set overwrite to replace it`);
      }
      const bytes = contents[index];
      assertTakesNoName(writer, target.path, bytes);
      return { ...target, bytes, executable: bytes[0] === 0x23 && bytes[1] === 0x21 };
    });
    assertDistinct(writes);
    return writer.put(folder, writes, "overwritten").map((trash_path, index) => {
      const { path, bytes, file } = writes[index];
      const binary = assets[index].encoding === "base64";
      return { written: true, path, size: bytes.length, binary, trash_path, message: `Wrote ${file}` };
    });
  });
}

export interface StoredNote {
  created: true;
  path: string;
  message: string;
}

export function storeNote(writer: Writer, name: string, title: string, content: string): Promise<StoredNote> {
  const createdAt = timestamp(new Date());
  // A note's own header, pasted along with it, would be shown twice. Any other frontmatter is content.
  const pasted = parseNote(content);
  const bytes = encode(composeNote(title, pasted.kind === "note" ? pasted.content : content, createdAt));
  assertSize("The note", bytes.length, LIMITS.writeBytes);
  return writer.changeSkill(name, (folder) => {
    const pathAt = (clash: number): string => `_notes/${createdAt}-${noteSlug(title)}${clash ? `-${clash}` : ""}.md`;
    let clash = 0;
    while (folder.layers.some((layer) => lstatOf(`${layer.dir}/${pathAt(clash)}`))) clash++;
    const target = writer.targetOf(folder, pathAt(clash));
    writer.put(folder, [{ ...target, bytes }], "overwritten");
    return {
      created: true,
      path: target.path,
      message: `Stored the note; it is shown whenever ${folder.name} is loaded`,
    };
  });
}
