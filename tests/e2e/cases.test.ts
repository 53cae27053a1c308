// tests/fixtures/libraries.json holds small libraries as people really have them. Its expected values are model-labelled.
import assert from "node:assert/strict";
import cases from "../fixtures/libraries.json" with { type: "json" };
import { test } from "../support/world.ts";

for (const { id, files, root, serves, not_served, spec_valid } of cases) {
  test(`library ${id} is served and validated as expected`, async (world) => {
    world.write(files);
    const [server, validation] = await Promise.all([
      world.connect(["--skills-dir", world.path(root)]),
      world.cli(["validate", "--profile", "spec", world.path(root)]),
    ]);
    const rows = await server.all("skill_list_all");
    assert.deepEqual(
      rows.map((row) => [row.name, row.description]).sort(),
      serves.map((row) => [row.name, row.description]).sort(),
    );
    for (const { name, body_has } of serves) assert.ok((await server.load(name)).body.includes(body_has));
    for (const name of not_served) await server.refused("skill_get_detail", { name });
    assert.equal(validation.code, spec_valid ? 0 : 1, validation.stdout + validation.stderr);
  });
}
