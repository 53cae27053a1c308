import * as fc from "fast-check";
import assert from "node:assert/strict";
import { bodyOf } from "../../src/format/fences.ts";
import { readHeader } from "../../src/format/header.ts";
import { Refusal } from "../../src/shared/errors.ts";
import { settings, textOf } from "../support/properties.ts";

const read = (yaml) => readHeader(`---\n${yaml}\n---\nBody\n`, "a", "SKILL.md");

Deno.test("the reader gives the description that its author meant", () => {
  const meant = {
    "description: Use for: this\n  and: that": "Use for: this and: that",
    "description: Wraps onto\nthe next line": "Wraps onto the next line",
    "description: 'It's fine'": "It's fine",
    'description: "Say "hi" twice"': 'Say "hi" twice',
    'description: "This" or "that"': '"This" or "that"',
    'description: "Open C:\\data\\x"': "Open C:\\data\\x",
    'description: "Never closed': "Never closed",
    "description: [Beta] Sorts files": "[Beta] Sorts files",
    "description: [draft]": "[draft]",
    "description: *Bold* start": "*Bold* start",
    "description: `code` first": "`code` first",
    "description: @team only": "@team only",
    "description: Fixes issue #12 fast": "Fixes issue #12 fast",
    "description: #1 tool for knots": "#1 tool for knots",
    "description: Done. # a comment": "Done.",
    "description:\n  Use when: asked": "Use when: asked",
    "description:No space": "No space",
    "description：全角": "全角",
    "Description: Capital key": "Capital key",
    "description: >\n\tTabbed\n\tlines": "Tabbed lines",
    "description: first\ndescription: second": "second",
    "description: 1.10": "1.10",
    "description: Posts to\n  #general when asked.": "Posts to #general when asked.",
    'description: "Opens C:\\Users" # note': "Opens C:\\Users",
    "description: >- On one line": "On one line",
    "Description: Fixes #12": "Fixes #12",
    "description: Like:\n<example>\nuser: hi\n</example>\nlicense: MIT": "Like: <example> user: hi </example>",
    "description: Fine\nargument-hint: [a] [b]": "Fine",
    "  name: a\n  description: Indented: all": "Indented: all",
  };
  for (const [yaml, description] of Object.entries(meant)) assert.equal(read(yaml).description, description, yaml);
});

Deno.test("one bad field leaves the others their types", () => {
  const header = read(
    "description: a: b\nallowed-tools: Bash(git add *), Read\nmetadata:\n\tnote: x: y\n\tversion: 1.10\n\ttags: [p, q]",
  );
  assert.deepEqual(header.metadata, { note: "x: y", version: "1.10", tags: ["p", "q"] });
  assert.deepEqual(header.allowedTools, ["Bash(git add *)", "Read"]);
  assert.match(header.warnings.join(), /not valid YAML/);
});

Deno.test("a file reads the same however it was saved", () => {
  const clean = "---\nname: café\ndescription: >\n  Two\n  lines\nmetadata:\n  a: b\n---\n\nOne\nTwo\n";
  const forms = [
    `\uFEFF${clean}`,
    clean.replaceAll("\n", "\r\n"),
    clean.replaceAll("\n", "\r"),
    clean.replaceAll("---", "--- \t"),
    clean.normalize("NFD"),
  ];
  for (const text of forms) {
    assert.deepEqual(
      readHeader(text, "café".normalize("NFD"), "SKILL.md"),
      readHeader(clean, "café", "SKILL.md"),
      JSON.stringify(text),
    );
    assert.equal(bodyOf(text), "One\nTwo\n");
  }
});

Deno.test("frontmatter past a limit is refused by name, and just under it is read", () => {
  const bomb = [..."abcdefghi"].map((key, index, keys) =>
    `${key}: &${key} [${Array(9).fill(index ? `*${keys[index - 1]}` : "x")}]`
  );
  assert.throws(() => read(`description: d\n${bomb.join("\n")}`), /aliases expand/);
  assert.throws(() => read("description: d\nloop: &a [*a]"), /aliases expand/);
  assert.throws(() => read(`description: d\nx: ${"[".repeat(20_000)}`), /nests deeper/);
  assert.equal(read(`description: d\nx: ${"[".repeat(20)}${"]".repeat(20)}`).description, "d");
  const padded = (size) => `description: d\n#${"x".repeat(size - 17)}`;
  assert.equal(read(padded(65536)).description, "d");
  assert.throws(() => read(padded(65537)), /64 KiB/);
});

Deno.test("any frontmatter is either read or refused with a cause", () => {
  const pieces = [
    "description",
    "name",
    "metadata",
    "__proto__",
    ": ",
    ":",
    "\n",
    "\n  ",
    "\t",
    "- ",
    "? ",
    "&a ",
    "*a",
    "!!x ",
    "|",
    ">",
    '"',
    "'",
    "[",
    "]",
    "{",
    "}",
    " #",
    "x",
    "\r",
    "<<",
  ];
  fc.assert(
    fc.property(textOf(pieces, 25), fc.boolean(), (yaml, described) => {
      try {
        assert.ok(read(described ? `description: ok\n${yaml}` : yaml).description.trim().length > 0);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
    }),
    settings(3000),
  );
});

Deno.test("a mistyped key is still a key", () => {
  assert.equal(read("description: Deploys.\ndisable-model-invocation:true").userOnly, true);
  assert.deepEqual([
    read("name: a\n  description: Indented.").description,
    read("description: d\nname: a\nversion：1").name,
  ], ["Indented.", "a"]);
});

Deno.test("a forgotten closing fence loses no instructions", () => {
  for (const body of ["# Title\nNever delete files.\n\n---\n\nPart two\n", "Just text\n", "# Only a title\n"]) {
    const text = `---\nname: a\n\n# comment\ndescription: d\n\n${body}`;
    const { description, warnings } = readHeader(text, "a", "SKILL.md");
    assert.deepEqual([description, bodyOf(text), /never closed/.test(warnings[0])], ["d", body, true]);
  }
});
