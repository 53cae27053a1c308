import { basename, dirname, join } from "node:path";
import { globSync } from "node:fs";

import { readFrontmatter } from "../src/format/frontmatter.ts";
import { attempt } from "../src/shared/errors.ts";

export interface BenchLibrary {
  root: string;
  /** Skills that can be loaded, spread over the library. */
  names: string[];
  queries: string[];
}

function seeded(seed: number): () => number {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** Made-up words with the skewed frequencies of real text, in files of about the size of real skills. */
function* generatedSkills(): Generator<[string, string]> {
  const random = seeded(1);
  const syllables = "ba ce di fo gu ha je ki lo mu na pe ri so tu va we xi yo zu".split(" ");
  const word = (): string =>
    [...Math.floor(20 * 3000 ** random()).toString(20)].map((digit) => syllables[parseInt(digit, 20)]).join("");
  const sentence = (length: number): string => `${Array.from({ length }, word).join(" ")}.`;
  for (let index = 0;; index++) {
    const name = `${word()}-${word()}-${index}`;
    const sections = Array.from(
      { length: 8 },
      () => `## ${sentence(3)}\n\n${sentence(140)}\n\n\`\`\`\n${sentence(50)}\n\`\`\`\n`,
    );
    yield [name, `---\nname: ${name}\ndescription: ${sentence(35)}\n---\n\n${sections.join("\n")}`];
  }
}

/** A real folder's skills, repeated under new names once they run out. */
function* copiedSkills(folder: string): Generator<[string, string]> {
  const files = globSync("**/SKILL.md", { cwd: folder }).sort();
  if (files.length === 0) throw new Error(`${folder} has no skills`);
  for (let round = 0;; round++) {
    for (let index = 0; index < files.length; index++) {
      // A stride, so that a small library has skills from everywhere.
      const file = files[index * 7919 % files.length];
      const text = Deno.readTextFileSync(join(folder, file));
      yield [basename(dirname(file)), round === 0 ? text : text.replace(/^name: *["']?/m, `$&r${round}-`)];
    }
  }
}

/** One level deep, which is all that the older servers can read. */
export function stageLibrary(root: string, size: number, source: string | undefined): BenchLibrary {
  const folders = new Set<string>();
  const library: BenchLibrary = { root, names: [], queries: [] };
  const uses = new Map<string, number>();
  const candidates: [string, string][] = [];
  for (const [name, text] of (source ? copiedSkills(source) : generatedSkills()).take(size)) {
    const declared = /^name: *([\w-]+)$/m.exec(text)?.[1] ?? name;
    const folder = folders.has(declared) ? `${declared}-${folders.size}` : declared;
    folders.add(folder);
    uses.set(declared, (uses.get(declared) ?? 0) + 1);
    Deno.mkdirSync(join(root, folder), { recursive: true });
    Deno.writeTextFileSync(join(root, folder, "SKILL.md"), text);
    const description = /^description: *"?(\w.{30,})/m.exec(text)?.[1];
    // Only skills with valid YAML are asked for, because the peers cannot load the others.
    if (
      description && attempt(() => readFrontmatter(text).strict) && text.startsWith(`---\nname: ${declared}\n`) &&
      folders.size % Math.ceil(size / 300) === 0
    ) {
      candidates.push([declared, description]);
    }
  }
  for (const [name, description] of candidates.filter(([name]) => uses.get(name) === 1)) {
    library.names.push(name);
    library.queries.push(description.split(" ").slice(1, 13).join(" "));
    Deno.writeTextFileSync(join(root, name, "reference.md"), "A line of a reference file.\n".repeat(200));
    Deno.writeTextFileSync(join(root, name, "hello.sh"), "echo hello\n");
  }
  return library;
}

/** Two skills that are large in themselves. */
export function stageLargeSkills(root: string): void {
  const write = (path: string, text: string): void => {
    Deno.mkdirSync(dirname(join(root, path)), { recursive: true });
    Deno.writeTextFileSync(join(root, path), text);
  };
  for (const name of ["many-files", "many-notes"]) {
    write(
      `${name}/SKILL.md`,
      `---\nname: ${name}\ndescription: A large skill.\n---\n\n${"Do the next step.\n".repeat(300)}`,
    );
    write(`${name}/reference.md`, "A line of a reference file.\n".repeat(200));
    write(`${name}/hello.sh`, "echo hello\n");
  }
  for (let index = 0; index < 5000; index++) {
    write(`many-files/assets/set-${index % 10}/icon-${index}.svg`, `<svg id="${index}"/>`);
  }
  for (let index = 0; index < 1000; index++) {
    write(
      `many-notes/_notes/20260101T${100000 + index}+0000-note.md`,
      `---\ntitle: "Note ${index}"\n---\n\n${"Something learnt. ".repeat(20)}`,
    );
  }
}
