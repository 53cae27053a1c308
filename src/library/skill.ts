import { basename } from "node:path";
import type { Root } from "../config/types.ts";
import { decodeSkillFile, type Header, readHeader } from "../format/header.ts";
import { assertSize, messageOf, Refusal } from "../shared/errors.ts";
import { LIMITS } from "../shared/limits.ts";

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

export function readSkillBytes(file: string, info: Deno.FileInfo = Deno.statSync(file)): Uint8Array {
  if (!info.isFile) throw new Refusal("it is not a regular file");
  assertSize("the file", info.size, LIMITS.skillFileBytes);
  return Deno.readFileSync(file);
}

export function readSkillText(file: string): string {
  return decodeSkillFile(readSkillBytes(file));
}

export function takeReading(dir: string, file: string, info: Deno.FileInfo, stamp: string): Reading {
  try {
    const text = decodeSkillFile(readSkillBytes(file, info));
    return { stamp, size: info.size, header: readHeader(text, basename(dir), basename(file)) };
  } catch (error) {
    // A failure of the machine may pass, so only a fault of the file itself is remembered.
    return { stamp: error instanceof Refusal ? stamp : "", size: info.size, problem: messageOf(error) };
  }
}
