import { parse } from "dotenv";
import * as fc from "fast-check";
import assert from "node:assert/strict";
import { editEnv, parseEnv } from "../../src/format/dotenv.ts";
import { Refusal } from "../../src/shared/errors.ts";
import { awkwardText, settings, textOf } from "../support/properties.ts";

const BY_HAND = "\uFEFF# keys\r\nexport A = one # first\r\nB=\"two\r\nC=not a key\"\r\n\r\nD='${A}'  \r\nE=last";

Deno.test("a .env written by hand keeps its comments and other lines", () => {
  assert.deepEqual(parseEnv(BY_HAND), { A: "one", B: "two\nC=not a key", D: "${A}", E: "last" });
  assert.equal(
    editEnv(BY_HAND, { variables: { A: "x#y", C: "new" }, remove: ["D"] }),
    "\uFEFF# keys\r\nexport A ='x#y' # first\r\nB=\"two\r\nC=not a key\"\r\n\r\nE=last\r\nC='new'\r\n",
  );
  assert.equal(editEnv(BY_HAND, { clear: true }), "\uFEFF# keys\r\n# first\r\n\r\n");
});

Deno.test("ordinary values are always stored, and one that no quoting holds is refused without being echoed", () => {
  for (
    const value of [
      "",
      " a ",
      "a#b",
      "it's",
      'say "x"',
      "both ' and \"",
      "C:\\new\\",
      "\\n",
      "a\nb\n",
      "a\r\nb",
      "${X}",
      '{"k":"a\\nb"}',
    ]
  ) {
    assert.equal(parse(editEnv("", { variables: { K: value, NEXT: "x" } })).K, value);
  }
  assert.throws(
    () => editEnv("", { variables: { K: "hunter2 '# \"# `# \r\\n" } }),
    (error) => /no .env quoting/.test(error.message) && !/hunter2/.test(error.message),
  );
});

Deno.test("whatever is stored reads back exactly through dotenv", () => {
  let stored = 0;
  fc.assert(
    fc.property(awkwardText, awkwardText, awkwardText, (a, b, c) => {
      let text;
      try {
        text = editEnv(editEnv(BY_HAND, { variables: { X: a, Y: b } }), { variables: { X: c }, remove: ["B"] });
      } catch (error) {
        if (error instanceof Refusal) return;
        throw error;
      }
      stored++;
      assert.deepEqual(parse(text), { A: "one", D: "${A}", E: "last", X: c, Y: b });
    }),
    settings(1000),
  );
  assert.ok(stored > 0.8 * settings(1000).numRuns, `only ${stored} were stored`);
});

Deno.test("any file reads as dotenv's default parser reads it", () => {
  const pieces = [
    "A",
    "B",
    "=",
    "=",
    "export ",
    ": ",
    " ",
    "\t",
    "\n",
    "\r\n",
    "#",
    '"',
    "'",
    "`",
    "\\",
    "\\n",
    "x",
    "\uFEFF",
  ];
  fc.assert(fc.property(textOf(pieces, 20), (text) => assert.deepEqual(parseEnv(text), parse(text))), settings(3000));
});
