import { dirname, join } from "node:path";
import { composeDocument, pastedHeaderWarnings } from "../../format/edit.ts";
import { readFrontmatter } from "../../format/frontmatter.ts";
import { readHeader } from "../../format/header.ts";
import { checkSpec, nameProblem, SKILL_FILE, suggestName } from "../../format/spec.ts";
import { type TemplateName, TEMPLATES } from "../../format/templates.ts";
import { tempBeside, writeAtomic } from "../../shared/atomic.ts";
import { lstatOf } from "../../shared/disk.ts";
import { assertSize, errorCode, Refusal } from "../../shared/errors.ts";
import { LIMITS } from "../../shared/limits.ts";
import { encode, quote } from "../../shared/text.ts";
import { isInstalledFolder } from "../layout.ts";
import { candidates } from "../lookup.ts";
import type { Skill } from "../skill.ts";
import { destroy } from "./move.ts";
import { makeFolder, type Writer } from "./writer.ts";

export interface CreateRequest {
  name: string;
  description: string;
  body?: string;
  license?: string;
  allowed_tools?: string[];
  metadata?: Record<string, unknown>;
  template?: TemplateName;
  scope?: "user" | "project";
}

export interface Created {
  created: true;
  name: string;
  path: string;
  directory: string;
  files: string[];
  warnings: string[];
  message: string;
}

export function assertValidName(name: string): void {
  const isPlain = name === name.normalize("NFKC") && !isInstalledFolder(name);
  const problem = nameProblem(name) ?? (isPlain ? undefined : "cannot be a skill's folder");
  if (!problem) return;
  const suggestion = suggestName(name) === name ? `${name}-skill` : suggestName(name);
  throw new Refusal(`The name ${quote(name)} ${problem}. Try ${quote(suggestion)}`);
}

/** The spec wants strings; anything else is kept as its JSON. */
function metadataAsStrings(metadata: Record<string, unknown>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(metadata).map(([key, value]) => [key, typeof value === "string" ? value : JSON.stringify(value)]),
  );
}

function composeSkill(
  { name, description, body, license, allowed_tools, metadata, template = "basic" }: CreateRequest,
): string {
  const fields = {
    name,
    description: description.trim(),
    ...license ? { license } : {},
    ...allowed_tools?.length ? { "allowed-tools": allowed_tools.join(" ") } : {},
    ...metadata && Object.keys(metadata).length > 0 ? { metadata: metadataAsStrings(metadata) } : {},
  };
  const text = composeDocument(fields, body || TEMPLATES[template].body(name));
  assertSize(SKILL_FILE, encode(text).length, LIMITS.skillFileBytes);
  if (text.includes("\0")) throw new Refusal("The body holds a NUL character, which a text file cannot");
  const [breach] = checkSpec(readFrontmatter(text), name, SKILL_FILE);
  if (breach) throw new Refusal(`Cannot create skill ${quote(name)}: ${breach.message}`);
  return text;
}

function writeFiles(dir: string, files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    Deno.mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeAtomic(join(dir, path), text, text.startsWith("#!") ? 0o755 : undefined);
  }
}

function writeFolder(dir: string, files: Record<string, string>): void {
  const undoRoot = makeFolder(dirname(dir));
  const staging = tempBeside(dir);
  try {
    writeFiles(staging, files);
    Deno.renameSync(staging, dir);
  } catch (error) {
    destroy(staging);
    undoRoot();
    throw errorCode(error) === "ENOTEMPTY" ? new Refusal(`Cannot create the skill: ${dir} already exists`) : error;
  }
}

export function createSkill(writer: Writer, request: CreateRequest): Promise<Created> {
  const { library } = writer;
  const { name, scope = "user", template = "basic" } = request;
  assertValidName(name);
  const text = composeSkill(request);
  const root = library.roots.find(({ path }) => path === library.config.createIn[scope]);
  if (!root || root.protected) {
    throw new Refusal(
      scope === "project"
        ? "Cannot create a project skill: no project is open, or only named roots are served. Work inside a project or give it with skill_set_directory, or leave out the scope"
        : "Cannot create a skill: no root is writable. Start skillshelf with --skills-dir",
    );
  }
  const [dir, path] = [join(root.path, name), `${name}/${SKILL_FILE}`];
  if (!library.shelf.isAllowed({ header: readHeader(text, name, SKILL_FILE), path } as Skill)) {
    throw new Refusal(`Cannot create skill ${quote(name)}: --include or --exclude would hide it. Choose another name`);
  }
  return writer.exclusively(() => {
    const [namesake] = candidates(library, name);
    const takesPlace = namesake && library.roots.indexOf(root) < library.roots.indexOf(namesake.root) &&
      (namesake.root.protected || namesake.root.kind !== root.kind);
    const { files } = TEMPLATES[template];
    // Under USER_SKILLS_DIR, the overlay of the skill that is replaced is this very folder.
    const adoptsOverlay = takesPlace && lstatOf(dir) && library.open(namesake).overlay === dir &&
      ![SKILL_FILE, ...Object.keys(files)].some((file) => lstatOf(join(dir, file)));
    if ((lstatOf(dir) && !adoptsOverlay) || (namesake && !takesPlace)) {
      throw new Refusal(
        `Cannot create skill ${quote(name)}: ${
          lstatOf(dir) ? dir : namesake.dir
        } already exists. Edit it, or choose another name`,
      );
    }
    (adoptsOverlay ? writeFiles : writeFolder)(dir, { ...files, [SKILL_FILE]: text });
    library.wrote(dir, true);
    const message = `Created ${dir}${takesPlace ? `, which takes the place of ${namesake.dir}` : ""}`;
    return {
      created: true,
      name,
      path,
      directory: dir,
      files: Object.keys(files),
      warnings: pastedHeaderWarnings(request.body),
      message,
    };
  });
}
