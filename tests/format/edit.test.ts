import * as fc from "fast-check";
import assert from "node:assert/strict";
import { fillArguments } from "../../src/format/arguments.ts";
import { composeDocument, replacePassage, setBody, setFields } from "../../src/format/edit.ts";
import { bodyOf } from "../../src/format/fences.ts";
import { readFrontmatter } from "../../src/format/frontmatter.ts";
import { composeNote, noteSlug, parseNote } from "../../src/format/note.ts";
import { portableFrontmatter } from "../../src/format/portable.ts";
import { awkwardText, settings } from "../support/properties.ts";

const FILE =
  "\uFEFF---\n# top\nname: a   # why\ndescription: >\n  old\n  text\n\n# middle\nmetadata:\n  keep: 'x'  # kept\n  drop: y\nlicense: MIT # short\n---\nBody\n";

Deno.test("an edit changes only its own lines, in either line ending", () => {
  for (const ending of ["\n", "\r\n"]) {
    const form = (text) => text.replaceAll("\n", ending);
    const edited = setFields(form(FILE), {
      description: "a: b",
      license: "ISC",
      metadata: { keep: "x", add: "1" },
      model: "fast",
    });
    const wanted = FILE.replace(">\n  old\n  text", '"a: b"').replace("drop: y", 'add: "1"').replace(
      "MIT # short\n",
      "ISC # short\nmodel: fast\n",
    );
    assert.equal(edited, form(wanted));
    assert.equal(setFields(form(FILE), { license: null }), form(FILE.replace("license: MIT # short\n", "")));
    assert.equal(setBody(form(FILE), "New\nbody\n"), form(FILE.replace("Body\n", "New\nbody\n")));
    assert.equal(replacePassage(form(FILE), "old\n  text", "$& new\n  text"), form(FILE.replace("old", "$$& new")));
  }
});

Deno.test("an edit that cannot be made exactly is refused", () => {
  assert.throws(() => setFields("---\n{name: a, description: b}\n---\n", { description: "c" }), /old_text/);
  assert.throws(() => setFields("---\ndescription: &d x\nlicense: *d\n---\n", { description: "c" }), /old_text/);
  assert.throws(() => replacePassage("aaa", "aa", "b"), /more than once/);
  assert.throws(() => replacePassage("abc", "x", "b"), /not in the file/);
});

Deno.test("any fields and body survive writing, editing and reading, and stay portable", () => {
  const description = awkwardText.map((text) => `${text}.`.trim());
  const metadata = fc.dictionary(awkwardText.filter((key) => key !== "__proto__"), awkwardText, {
    maxKeys: 3,
    noNullPrototype: true,
  });
  const fields = fc.record({ description, metadata }, { noNullPrototype: true });
  fc.assert(
    fc.property(fields, fields, awkwardText, (first, second, body) => {
      const written = composeDocument({ name: "a", ...first }, body);
      assert.deepEqual(readFrontmatter(written).strict, { name: "a", ...first });
      const edited = setFields(written, second);
      assert.deepEqual(readFrontmatter(edited).fields, { name: "a", ...second });
      // A key with a line break needs YAML's explicit form, which hosts do not read.
      if (!/\n/.test(Object.keys(second.metadata).join())) {
        assert.deepEqual(portableFrontmatter(edited, "a"), { name: "a", ...second });
      }
      assert.equal(bodyOf(edited), body);
      assert.equal(bodyOf(setBody(FILE, body)), body);
    }),
    settings(1000),
  );
});

Deno.test("notes keep any title, and bad headers are read as far as they go", () => {
  fc.assert(
    fc.property(awkwardText, awkwardText, (title, content) => {
      const note = parseNote(composeNote(`a${title}z`, `${content}\n`, "20270101T000000+0000"));
      assert.deepEqual([note.title, note.content], [`a${title}z`.replace(/\s+/g, " "), `${content}\n`]);
      assert.match(noteSlug(title), /^[\p{L}\p{N}-]+$/u);
    }),
    settings(300),
  );
  assert.equal(parseNote('---\r\ntitle: "Say "hi""\r\ncreated_at: 2026-01-06\r\n---\r\nText').title, 'Say "hi"');
  assert.equal(parseNote("---\nJust a rule above\n---\nand below").content, "---\nJust a rule above\n---\nand below");
});

Deno.test("a prompt's arguments are filled in once, and appended when there is no place for them", () => {
  assert.equal(
    fillArguments("$ARGUMENTS|$ARGUMENTS[1]|$0|$who|$3.50|$HOME", "$1 'b c'", ["who"], "/d"),
    "$1 'b c'|b c|$1|$1|$3.50|$HOME",
  );
  assert.equal(fillArguments("In ${CLAUDE_SKILL_DIR}\n", "$& x", [], "/d"), "In /d\n\nARGUMENTS: $& x\n");
});
