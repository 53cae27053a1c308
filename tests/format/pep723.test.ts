import * as fc from "fast-check";
import assert from "node:assert/strict";
import { mergeMetadata, readScriptMetadata } from "../../src/format/pep723.ts";
import { Refusal } from "../../src/shared/errors.ts";
import { settings, textOf } from "../support/properties.ts";

const block = (...lines) => ["# /// script", ...lines.map((line) => `# ${line}`), "# ///", ""].join("\n");
const merge = (...scripts) => readScriptMetadata(mergeMetadata(scripts.map(readScriptMetadata)));

Deno.test("merging keeps every constraint, whatever the layout", () => {
  const merged = merge(
    block('dependencies = ["a>=1"]', 'requires-python = ">=3.9"'),
    block("dependencies = [", '  "a<2",', "  \"b[x]; os_name == 'posix'\",", "]", 'requires-python = "<4"').replaceAll(
      "\n",
      "\r\n",
    ),
  );
  assert.deepEqual({ ...merged }, {
    dependencies: ["a>=1", "a<2", "b[x]; os_name == 'posix'"],
    "requires-python": ">=3.9,<4",
  });
  assert.throws(
    () => merge(block("[tool.uv]", 'exclude-newer = "1"'), block("[tool.uv]", 'exclude-newer = "2"')),
    /tool.uv.exclude-newer/,
  );
});

Deno.test("malformed metadata names its fault", () => {
  assert.equal(readScriptMetadata("print('# /// script')"), undefined);
  assert.throws(() => readScriptMetadata("# /// script\n# dependencies = []\n"), /closing/);
  assert.throws(() => readScriptMetadata(block('dependencies = "a"')), /list of requirements/);
  assert.throws(() => readScriptMetadata(block("dependencies = [a]")), { line: 2 });
  assert.throws(() => readScriptMetadata(`${block()}\n${block()}`), /only one/);
});

Deno.test("no requirement is lost or changed by a merge, and no text crashes the reader", () => {
  const requirement = textOf(['"', "'", "\\", "\n", "# ///", "]", ",", " ", "x", "é"]).map((rest) => `pkg; ${rest}`);
  fc.assert(
    fc.property(fc.array(fc.array(requirement), { minLength: 1 }), (lists) => {
      const merged = readScriptMetadata(mergeMetadata(lists.map((dependencies) => ({ dependencies }))));
      assert.deepEqual(new Set(merged.dependencies), new Set(lists.flat()));
    }),
    settings(300),
  );
  fc.assert(
    fc.property(
      textOf(["# /// script\n", "# ///\n", "# ", "\n", "dependencies", "=", "[", "]", '"a"', '"', "{", "}"]),
      (text) => {
        try {
          assert.ok(Array.isArray(readScriptMetadata(text)?.dependencies ?? []));
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
        }
      },
    ),
    settings(1000),
  );
});
