import assert from "node:assert/strict";
import { join } from "node:path";
import { V8_FLAGS } from "../src/config/program.ts";
import { VERSION } from "../src/shared/version.ts";
import { TOP } from "./support/world.ts";

const read = (path) => Deno.readTextFileSync(join(TOP, path));

Deno.test("files that cannot import the version and the flags repeat them rightly", () => {
  const manifest = JSON.parse(read("package.json"));
  assert.equal(manifest.version, VERSION);
  assert.ok(read("CHANGELOG.md").includes(`## ${VERSION}`));
  for (const path of ["bin/skillshelf.mjs", "deno.json"]) assert.ok(read(path).includes(V8_FLAGS), path);
  for (const path of ["README.md", "package.json", "scripts/action.sh", ".ci/run", ".github/workflows/release.yml"]) {
    const versions = [...read(path).matchAll(/deno(?:@|-version: )([\d.]+)/g)].map((match) => match[1]);
    assert.deepEqual([...new Set(versions)], [manifest.optionalDependencies.deno], path);
  }
});
