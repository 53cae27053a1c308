import * as fc from "fast-check";
import assert from "node:assert/strict";
import { posix, win32 } from "node:path";
import { paginate } from "../../src/shared/paging.ts";
import { isSecretName, isWithin, splitSkillPath, toFileName } from "../../src/shared/paths.ts";
import { fitJson } from "../../src/shared/text.ts";
import { awkwardText, settings, textOf } from "../support/properties.ts";

Deno.test("containment compares whole segments, on Windows too", () => {
  assert.ok(isWithin("/a/pdf", "/a/pdf/..x", posix) && isWithin("/", "/a", posix));
  assert.ok(isWithin("C:\\Skills\\pdf", "c:/skills/PDF/x.md", win32));
  for (const inner of ["/a/pdf-secret/x", "/a", "/a/pdf/../x"]) assert.ok(!isWithin("/a/pdf", inner, posix), inner);
  for (const inner of ["D:\\s\\pdf\\x", "C:\\s\\pdf2", "C:\\s\\pdf\\..\\x", "\\\\host\\s\\pdf"]) {
    assert.ok(!isWithin("C:\\s\\pdf", inner, win32), inner);
  }
});

Deno.test("every spelling of a private name is known", () => {
  for (
    const name of [
      ".env",
      ".ENV",
      ".env.local",
      ".env.",
      ".env ",
      ".env::$DATA",
      ".e\u200cnv",
      "ENV~1",
      ".Git",
      ".env.example.bak",
    ]
  ) assert.ok(isSecretName(name), name);
  for (const name of [".env.example", ".env.sample", ".ENV.Template", ".gitignore", "env", ".environment"]) {
    assert.ok(!isSecretName(name), name);
  }
});

Deno.test("an accepted path stays inside its skill under both separators", () => {
  let accepted = 0;
  fc.assert(
    fc.property(textOf(["..", ".", "/", "\\", "a", "C:", " ", ".env", "\0", "b"], 6), (path) => {
      let segments;
      try {
        segments = splitSkillPath(path);
      } catch {
        return;
      }
      accepted++;
      assert.ok(
        isWithin("/r/s", posix.join("/r/s", ...segments), posix) &&
          isWithin("C:\\r\\s", win32.join("C:\\r\\s", ...segments), win32),
      );
      assert.ok(!segments.includes(".env"));
    }),
    settings(2000),
  );
  assert.ok(accepted > 200);
  fc.assert(
    fc.property(awkwardText, (text) => assert.equal(splitSkillPath(toFileName(text)).length, 1)),
    settings(300),
  );
});

Deno.test("fitted text is within its budget and whole", () => {
  fc.assert(
    fc.property(awkwardText, fc.integer({ min: 16, max: 60 }), (text, budget) => {
      const fitted = fitJson(text, budget);
      assert.ok(text.startsWith(fitted) && fitted.isWellFormed() && JSON.stringify(fitted).length <= budget);
      assert.equal(fitted === "", text === "");
    }),
    settings(1000),
  );
});

Deno.test("a list that changes between pages skips and repeats nothing", () => {
  const page = (items, cursor) => paginate([...items], { limit: 2, cursor }, String, String);
  const { next_cursor } = page("bcde");
  for (const changed of ["abcde", "cde", "bde"]) {
    assert.deepEqual(page(changed, next_cursor).result, ["d", "e"], changed);
  }
});
