import assert from "node:assert/strict";
import { sleep } from "../../src/shared/time.ts";
import { COMMAND, eventually, has, isUnix, skillText, test } from "../support/world.ts";

/** Well below the period of the safety sweep, so that only a working watch passes. */
const SECONDS = 8;

/** Judges by the catalog's notifications and the list, neither of which makes the server look at the disk. */
async function followsEveryChange(world, server) {
  const shows = (wanted) =>
    eventually(async () => {
      assert.deepEqual(
        Object.fromEntries((await server.all("skill_list_all")).map((row) => [row.name, row.description])),
        wanted,
      );
      // Lets the watches start, so that the next change is not just caught by their first look.
      await sleep(400);
    }, SECONDS);
  const saveByRename = (path, text) => {
    world.write({ [`${path}~`]: text });
    Deno.renameSync(world.path(`${path}~`), world.path(path));
  };
  await shows({});
  world.skill("skills/group/a", "One");
  await shows({ a: "One" });
  saveByRename("skills/group/a/SKILL.md", skillText("a", "Two"));
  await shows({ a: "Two" });
  Deno.renameSync(world.path("skills/group"), world.path("skills/moved"));
  await sleep(200);
  world.skill("skills/moved/a", "Three");
  await shows({ a: "Three" });
  Deno.removeSync(world.path("skills/moved"), { recursive: true });
  world.skill("skills/moved/a", "Four");
  await shows({ a: "Four" });
  world.skill("skills/moved/a", "Five");
  await shows({ a: "Five" });

  world.write({ "skills/b": { symlink: "../store/b" }, "skills/c/SKILL.md": { symlink: "../../store/c.md" } });
  await sleep(100);
  world.write({ "store/b/SKILL.md": skillText("b", "One"), "store/c.md": skillText("c", "One") });
  await shows({ a: "Five", b: "One", c: "One" });
  world.skill("store/b", "Two");
  saveByRename("store/c.md", skillText("c", "Two"));
  await shows({ a: "Five", b: "Two", c: "Two" });
  world.write({ "store/b/_notes/n.md": "narwhal" });
  await eventually(async () => assert.deepEqual(await server.search("narwhal"), ["b"]), SECONDS);

  world.skill("store/e", "One");
  world.write({ "skills/moved/e": { symlink: "../../store/e" } });
  await shows({ a: "Five", b: "Two", c: "Two", e: "One" });
  world.skill("store/e", "Two");
  await shows({ a: "Five", b: "Two", c: "Two", e: "Two" });

  Deno.removeSync(world.root, { recursive: true });
  await shows({});
  world.skill("skills/d", "One");
  await shows({ d: "One" });
  world.skill("skills/d", "Two");
  await shows({ d: "Two" });
  assert.match((await server.client.listTools()).tools[2].description, /<name>d<\/name><description>Two</);
}

test("watching follows every kind of change", async (world) => {
  const server = await world.connect();
  await followsEveryChange(world, server);
  assert.equal((await server.call("skill_server_info")).refresh, "watch");
}, isUnix);

test("when the system has no watches left, the server stays current anyway", async (world) => {
  const starved = [
    "unshare",
    "-Ur",
    "sh",
    "-c",
    'echo 1 > /proc/sys/user/max_inotify_watches && exec "$@"',
    "sh",
    ...COMMAND,
  ];
  const server = await world.connect(undefined, { command: starved });
  await followsEveryChange(world, server);
  assert.equal((await server.call("skill_server_info")).refresh, "poll");
}, has("unshare", "-Ur", "true"));

test("a git checkout of thousands of files is followed", async (world) => {
  world.manySkills(1500);
  world.commit("skills");
  world.git("skills", "checkout", "-q", "-b", "other");
  world.git("skills", "rm", "-q", "-r", "filler-1*");
  for (let index = 2000; index < 3000; index++) world.skill(`skills/filler-${index}`, "Fresh.");
  world.commit("skills");
  const server = await world.connect();
  for (const [branch, total] of [["other", 1889], ["main", 1500], ["other", 1889]]) {
    world.git("skills", "checkout", "-q", branch);
    await eventually(async () => assert.equal((await server.call("skill_list_all")).total, total), SECONDS);
  }
  await sleep(1000);
  world.skill("skills/filler-2500", "Quagga.");
  await eventually(async () => assert.deepEqual(await server.search("quagga"), ["filler-2500"]), SECONDS);
});

test("a load gives what is on disk now, and list_changed is sent only for a changed list", async (world) => {
  world.skill("skills/a", "One", "First");
  const server = await world.connect();
  await sleep(300);
  for (const body of ["Secnd", "Third"]) {
    world.skill("skills/a", "One", body);
    assert.equal((await server.load("a")).body, body);
  }
  await sleep(600);
  assert.deepEqual(server.notifications, []);
  world.skill("skills/b");
  assert.equal((await server.load("b")).name, "b");
  const all = ["prompts", "resources", "tools"].map((list) => `notifications/${list}/list_changed`);
  await eventually(() => assert.deepEqual([...new Set(server.notifications)].sort(), all));
});

test("a folder that two roots reach is followed through both", async (world) => {
  world.skill("home/.claude/skills/a", "One");
  world.write({ "home/.agents/skills/a": { symlink: "../../.claude/skills/a" } });
  const server = await world.connect(["--include", "a"]);
  await sleep(300);
  world.skill("home/.claude/skills/a", "Two");
  await eventually(
    async () => assert.deepEqual((await server.all("skill_list_all")).map((row) => row.description), ["Two"]),
    SECONDS,
  );
  assert.equal((await server.call("skill_server_info")).counts.shadowed, 0);
}, isUnix);

test("removing a second path to a folder leaves the first one watched", async (world) => {
  world.skill("skills/real", "One");
  world.write({
    "skills/zalias": { symlink: "real" },
    "skills/aalias": { symlink: "real" },
    "skills/lost": { symlink: "gone" },
  });
  const server = await world.connect();
  assert.match((await server.call("skill_list_all")).skipped.first[0].reason, /links to gone/);
  await sleep(600);
  for (const link of ["zalias", "aalias"]) Deno.removeSync(world.path("skills", link));
  await sleep(800);
  world.skill("skills/real", "Two");
  await eventually(async () => assert.equal((await server.all("skill_list_all"))[0].description, "Two"), SECONDS);
}, isUnix);
