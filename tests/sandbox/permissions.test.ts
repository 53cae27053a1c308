import assert from "node:assert/strict";
import { join } from "node:path";
import { grantsFor, startConfined } from "../../src/sandbox/grants.ts";
import { test, TOP } from "../support/world.ts";

test("without the path guard, Deno itself confines the worker", async (world) => {
  world.write({ "skills/a.txt": "a", "library/b.txt": "b", "skills-next-door/c.txt": "c" });
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const roots = [{ path: world.root, protected: false }, { path: world.path("library"), protected: true }];
  const grants = grantsFor({ roots, data: { home: world.data, trash: join(world.data, "trash") }, readOnly: false });
  const worker = startConfined(new URL("../fixtures/unguarded-worker.ts", import.meta.url), grants);
  worker.postMessage({ dir: world.dir, port: listener.addr.port, program: Deno.execPath() });
  const { data } = await new Promise((resolve) => worker.onmessage = resolve);
  worker.terminate();
  listener.close();
  assert.deepEqual(data, {
    readRoot: "allowed",
    writeRoot: "allowed",
    readLibrary: "allowed",
    writeLibrary: "NotCapable",
    readOutside: "NotCapable",
    writeOutside: "NotCapable",
    net: "NotCapable",
    run: "NotCapable",
    env: "NotCapable",
  });
});

test("the documented narrow flags serve, search and write without a prompt", async (world) => {
  world.skill("skills/knots");
  const line = /^deno run --no-prompt (?:.*\\\n)*.*/m.exec(Deno.readTextFileSync(join(TOP, "docs", "security.md")))[0];
  const words = line.replaceAll("\\\n", " ").replaceAll('"', "").split(/\s+/).slice(1);
  const command = [
    Deno.execPath(),
    ...words.map((word) => word.replaceAll("$ROOT", world.root).replaceAll("$SKILLSHELF_HOME", world.data)),
  ];
  const server = await world.connect([], { command, cwd: TOP });
  await server.call("skill_create", { name: "sails", description: "Trims sails." });
  assert.deepEqual(await server.names(), ["knots", "sails"]);
  assert.deepEqual(await server.search("trim"), ["sails"]);
  assert.equal((await server.call("skill_trash_user_skill", { name: "sails" })).trashed, true);
  const outside = await world.cli(["--skills-dir", world.home, "list"], { command, cwd: TOP });
  assert.match(outside.stderr, /add it to --allow-read/);
});
