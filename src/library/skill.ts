import { isUtf8 } from "node:buffer";
import { basename } from "node:path";
import type { Root } from "../config/types.ts";
import { type Header, readHeader } from "../format/header.ts";
import { readInto } from "../shared/disk.ts";
import { assertSize, messageOf, Refusal } from "../shared/errors.ts";
import { LIMITS } from "../shared/limits.ts";
import { decodeText } from "../shared/text.ts";

/** What was learnt from one version of a SKILL.md. Plain data: it is cached as JSON. */
export interface Reading {
  stamp: string;
  size: number;
  header?: Header;
  /** Why the skill cannot be served. */
  problem?: string;
  /** Only computed to tell namesakes apart. */
  digest?: string;
}

export interface Skill {
  root: Root;
  /** The folder as reached from its root. Deno's grants cover this path; they may not cover `real`. */
  dir: string;
  real: string;
  file: string;
  /** Relative to the root, with forward slashes, ending in the file's name. */
  path: string;
  header: Header;
  reading: Reading;
}

export interface Skipped {
  path: string;
  reason: string;
}

type FileFacts = Pick<Deno.FileInfo, "isFile" | "size">;

// One buffer for every read: a buffer for each file would hold the whole library until the next full collection.
const buffer = new Uint8Array(LIMITS.skillFileBytes);

/** The bytes are only good until the next read. */
export function readSkillBytes(file: string, info: FileFacts = Deno.statSync(file)): Uint8Array {
  if (!info.isFile) throw new Refusal("it is not a regular file");
  assertSize("the file", info.size, LIMITS.skillFileBytes);
  using opened = Deno.openSync(file);
  const bytes = readInto(opened, buffer);
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Refusal("the file is not UTF-8 text: save it as UTF-8");
  return bytes;
}

export function readSkillText(file: string, info?: FileFacts): string {
  return decodeText(readSkillBytes(file, info))!;
}

const HEAD_BYTES = 2048;

/** Text that reaches at least to the end of the frontmatter. Decoding whole bodies would be half of a scan's work. */
export function readSkillHead(file: string, info?: FileFacts): string {
  const bytes = readSkillBytes(file, info);
  const head = decodeText(bytes.subarray(0, bytes.lastIndexOf(0x0a, HEAD_BYTES) + 1))!;
  return /^---\r?\n[^]*?\n---\r?\n/.test(head) ? head : decodeText(bytes)!;
}

export function takeReading(dir: string, file: string, info: Deno.FileInfo, stamp: string): Reading {
  try {
    return { stamp, size: info.size, header: readHeader(readSkillHead(file, info), basename(dir), basename(file)) };
  } catch (error) {
    // A failure of the machine may pass, so only a fault of the file itself is remembered.
    return { stamp: error instanceof Refusal ? stamp : "", size: info.size, problem: messageOf(error) };
  }
}

/** For the validator, which reads each file itself. */
export function skipReading(dir: string, file: string, info: Deno.FileInfo, stamp: string): Reading {
  if (!info.isFile) return takeReading(dir, file, info, stamp);
  return { stamp, size: info.size, header: { name: basename(dir), description: "" } };
}
