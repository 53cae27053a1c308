import assert from "node:assert/strict";
import { sleep } from "../../src/shared/time.ts";
import { canMount, isUnix, snapshot, test, withMounts } from "../support/world.ts";

test("kill -9 leaves every file wholly old or wholly new, and nothing temporary is served", async (world) => {
  const paths = ["a.txt", "b.txt", "deep/c.txt"];
  const content = (round) => String(round % 10).repeat(1_000_000);
  world.skill("skills/a", "A.", content(0));
  world.write(Object.fromEntries(paths.map((path) => [`skills/a/${path}`, content(0)])));
  for (const delay of [15, 40, 65, 90, 120, 155, 200, 260]) {
    const server = await world.connect();
    await server.call("skill_edit", { name: "a", body: content(1) });
    const writing = (async () => {
      for (let round = 2;; round++) {
        await server.call("skill_add_assets", {
          name: "a",
          overwrite: true,
          assets: paths.map((path) => ({ path, content: content(round) })),
        });
        await server.call("skill_edit", { name: "a", body: content(round) });
      }
    })();
    await sleep(delay);
    Deno.kill(server.transport.pid, "SIGKILL");
    await assert.rejects(writing, /closed|EPIPE|Not connected/i);
    for (const path of [...paths, "SKILL.md"]) {
      const text = world.read(`skills/a/${path}`).split("\n").at(-1);
      assert.ok(text === content(Number(text[0])), `${path} is torn after ${delay} ms`);
    }
  }
  world.write({
    "skills/a/.skillshelf-tmp-1": "x",
    "skills/.skillshelf-tmp-2/SKILL.md": "---\nname: half\ndescription: Half made.\n---\n",
  });
  const server = await world.connect();
  assert.deepEqual([await server.names(), (await server.load("a")).files], [["a"], paths]);
  await server.call("skill_restore", { name: "a", path: "SKILL.md" });
}, isUnix);

for (const sharesData of [true, false]) {
  test(
    `four servers at once lose no update, ${sharesData ? "with one data folder" : "each with its own data folder"}`,
    async (world) => {
      world.skill("skills/a", "A.", "END");
      const servers = await Promise.all(
        [0, 1, 2, 3].map((id) =>
          world.connect(undefined, { env: sharesData ? {} : { SKILLSHELF_HOME: world.path(`data${id}`) } })
        ),
      );
      const created = await Promise.all(
        servers.map((server, id) => server.raw("skill_create", { name: "same", description: `By ${id}.` })),
      );
      assert.equal(
        created.filter((result) => !result.isError).length,
        1,
      );
      assert.match(
        world.read("skills/same/SKILL.md"),
        new RegExp(`By ${created.findIndex((result) => !result.isError)}`),
      );
      await Promise.all(servers.flatMap((server, id) =>
        [0, 1, 2, 3, 4].flatMap((round) => [
          server.call("skill_store_note", { name: "a", title: "Same title", content: `note-${id}${round}` }),
          server.call("skill_edit", { name: "a", old_text: "END", new_text: `edit-${id}${round} END` }),
        ])
      ));
      const { body } = await servers[0].load("a");
      assert.deepEqual([new Set(body.match(/edit-\d\d/g)).size, new Set(body.match(/note-\d\d/g)).size], [20, 20]);
    },
    sharesData || isUnix,
  );
}

test("a full disk changes nothing, also halfway through a bulk write", async (world) => {
  Deno.mkdirSync(world.root);
  const server = await world.connect(undefined, {
    command: withMounts('mount -t tmpfs -o size=256k none "$0"', world.root),
  });
  await server.call("skill_create", { name: "a", description: "A." });
  await server.call("skill_add_asset", { name: "a", path: "old.txt", content: "old" });
  const seenByServer = () => snapshot(server.asSeen(world.root));
  const before = seenByServer();
  const assets = [["old.txt", 10], ["new/fits.txt", 100_000], ["new/too-much.txt", 300_000]].map(([path, size]) => ({
    path,
    content: "x".repeat(size),
  }));
  await server.refused("skill_add_assets", { name: "a", assets, overwrite: true }, /disk is full/);
  await server.refused("skill_edit", { name: "a", body: "x".repeat(300_000) }, /disk is full/);
  await server.refused("skill_create", { name: "b", description: "B.", body: "x".repeat(300_000) }, /disk is full/);
  assert.deepEqual(seenByServer(), before);
}, canMount);

test("a read-only folder gives a clear error and changes nothing", async (world) => {
  world.skill("skills/a");
  world.write({ "skills/a/locked/f": "old" });
  const command = withMounts('mount --bind "$0" "$0" && mount -o remount,ro,bind "$0"', world.path("skills/a/locked"));
  const server = await world.connect(undefined, { command });
  const before = snapshot(world.root);
  await server.refused("skill_add_assets", {
    name: "a",
    assets: ["fine", "locked/g"].map((path) => ({ path, content: "x" })),
  }, /read-only/);
  await server.refused("skill_trash_user_asset", { name: "a", path: "locked/f" }, /read-only/);
  assert.deepEqual(snapshot(world.root), before);
}, canMount);
