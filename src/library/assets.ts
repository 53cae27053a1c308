import { readInto } from "../shared/disk.ts";
import { attempt, isExpected, messageOf, Refusal } from "../shared/errors.ts";
import { KIB, LIMITS } from "../shared/limits.ts";
import { type Page, type PageRequest, paginate } from "../shared/paging.ts";
import { decodeText, encode, fitJson, quote } from "../shared/text.ts";
import { assetPaths, findFile, mimeTypeOf } from "./files.ts";
import type { SkillFolder } from "./guard.ts";

export interface AssetRow {
  path: string;
  size: number | null;
  mime_type: string | null;
}

export function listAssets(folder: SkillFolder, request: PageRequest, budget?: number): Page<AssetRow> {
  return paginate(assetPaths(folder), request, (path) => path, (path) => ({
    path,
    size: attempt(() => folder.locate(path))?.info.size ?? null,
    mime_type: mimeTypeOf(path) ?? null,
  }), budget);
}

export interface AssetRequest {
  offset?: number;
  max_bytes?: number;
}

export interface AssetPage {
  path: string;
  encoding: "text" | "base64";
  data: string;
  mime_type: string;
  size: number;
  truncated: boolean;
  next_offset?: number;
  /** A whole picture, of a type and size that models accept. */
  is_image?: true;
}

const SNIFF_BYTES = 8 * KIB;
const MAX_IMAGE_BYTES = 3_750_000;
const IMAGE_SIGNATURES: Record<string, RegExp> = {
  "image/png": /^89504e47/,
  "image/jpeg": /^ffd8ff/,
  "image/gif": /^47494638/,
  "image/webp": /^52494646.{8}57454250/,
};

/** The length of the bytes without a last character that is cut short. */
function wholeCharacters(bytes: Uint8Array): number {
  const last = bytes.findLastIndex((byte, index) => (byte & 0xc0) !== 0x80 || index < bytes.length - 4);
  const width = last < 0 ? 0 : Math.max(1, Math.clz32(~bytes[last] << 24));
  return last + width > bytes.length ? last : bytes.length;
}

/** Reads one page and no more. `budget` is the reply's size when the caller names none. */
export function readAsset(
  folder: SkillFolder,
  given: string,
  request: AssetRequest,
  budget: number = LIMITS.replyChars - 500,
): AssetPage {
  const { path, file: location, info: { size } } = findFile(folder, given);
  const offset = request.offset ?? 0;
  if (offset > size) throw new Refusal(`Cannot read ${quote(path)} from offset ${offset}: the file has ${size} bytes`);
  using file = Deno.openSync(location);
  const read = (start: number, length: number): Uint8Array => {
    file.seekSync(start, Deno.SeekMode.Start);
    return readInto(file, new Uint8Array(Math.min(length, size - start)));
  };
  const textOf = (bytes: Uint8Array, start: number): string | undefined =>
    decodeText(start + bytes.length < size ? bytes.subarray(0, wholeCharacters(bytes)) : bytes);
  const page = (encoding: AssetPage["encoding"], data: string, length: number): AssetPage => {
    const truncated = offset + length < size;
    const mime_type = mimeTypeOf(path) ?? (encoding === "text" ? "text/plain" : "application/octet-stream");
    return { path, encoding, data, mime_type, size, truncated, next_offset: truncated ? offset + length : undefined };
  };

  const asked = request.max_bytes === undefined ? undefined : Math.min(request.max_bytes, LIMITS.readBytes);
  const bytes = read(offset, Math.max(4, asked ?? budget));
  // The file's start is looked at too, so that the pages of a binary file all have one encoding.
  const isBinary = (offset > 0 || bytes.length < Math.min(size, SNIFF_BYTES)) &&
    textOf(read(0, SNIFF_BYTES), 0) === undefined;
  const text = isBinary ? undefined : textOf(bytes, offset);
  if (text !== undefined) {
    // JSON escapes can make even an explicit page too large for a client's buffer.
    const data = fitJson(text, asked === undefined ? budget : 1.1 * LIMITS.readBytes);
    return page("text", data, encode(data).length);
  }
  const signature = bytes.subarray(0, 12).toHex();
  const imageType = Object.keys(IMAGE_SIGNATURES).find((type) => IMAGE_SIGNATURES[type].test(signature));
  if (imageType && request.offset === undefined && size <= Math.min(asked ?? Infinity, MAX_IMAGE_BYTES)) {
    return { ...page("base64", read(0, size).toBase64(), size), mime_type: imageType, is_image: true };
  }
  const sent = bytes.subarray(0, asked ?? 3 * Math.floor(budget / 4));
  return page("base64", sent.toBase64(), sent.length);
}

/** Several files that share one reply. A file that fails does not cost the others. */
export function readAssets(
  folder: SkillFolder,
  paths: string[],
  maxBytes: number | undefined,
): (AssetPage | { path: string; error: string })[] {
  let room = maxBytes === undefined ? LIMITS.replyChars - 150 * paths.length : Math.min(maxBytes, LIMITS.readBytes / 4);
  return paths.map((path, index) => {
    try {
      const share = Math.max(16, Math.floor(room / (paths.length - index)));
      const page = readAsset(folder, path, { offset: 0, max_bytes: maxBytes && share }, share);
      room -= JSON.stringify(page.data).length;
      return page;
    } catch (error) {
      if (!isExpected(error)) throw error;
      return { path, error: messageOf(error) };
    }
  });
}
