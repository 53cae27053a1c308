import * as fc from "fast-check";
import assert from "node:assert/strict";
import { settings } from "../support/properties.ts";
import { canMount, isUnix, snapshot, test, withMounts } from "../support/world.ts";

/** Options for a server whose trash is on another file system. */
function farTrash(world) {
  const TRASH_DIR = world.path("far");
  Deno.mkdirSync(TRASH_DIR);
  return { env: { TRASH_DIR }, command: withMounts('mount -t tmpfs none "$0"', TRASH_DIR) };
}

for (const far of [false, true]) {
  test(`trash then restore gives identical bytes and modes${far ? ", across file systems" : ""}`, async (world) => {
    const server = await world.connect(undefined, far ? farTrash(world) : {});
    const file = fc.tuple(
      fc.constantFrom("a", "b/c", "b/é d", "x__y", ".hidden", "b/e/f.json"),
      fc.uint8Array(),
      fc.constantFrom(0o600, 0o644, 0o755, 0o444),
    );
    let count = 0;
    await fc.assert(
      fc.asyncProperty(fc.uniqueArray(file, { minLength: 1, selector: ([path]) => path }), async (files) => {
        const name = `s${count++}`;
        world.skill(`skills/group/${name}`);
        world.write({ [`skills/group/${name}/.env`]: "K=v" });
        for (const [path, bytes, mode] of files) {
          world.write({ [`skills/group/${name}/${path}`]: bytes });
          Deno.chmodSync(world.path(`skills/group/${name}/${path}`), mode);
        }
        const before = snapshot(world.root);
        await server.call("skill_trash_user_asset", { name, path: files[0][0] });
        await server.call("skill_trash_user_skill", { name });
        assert.ok(!world.exists(`skills/group/${name}`) && !(await server.names()).includes(name));
        await server.call("skill_restore", { name });
        await server.call("skill_restore", { name, path: files[0][0] });
        assert.deepEqual(snapshot(world.root), before);
      }),
      settings(12),
    );
  }, far ? canMount : isUnix);
}

test("what cannot be moved whole to another file system is refused, with nothing changed", async (world) => {
  world.skill("skills/a");
  world.write({ "skills/a/z": { symlink: "SKILL.md" } });
  const before = snapshot(world.root);
  const server = await world.connect(undefined, farTrash(world));
  await server.refused("skill_trash_user_skill", { name: "a" }, /TRASH_DIR/);
  assert.deepEqual(snapshot(world.root), before);
  assert.deepEqual(Object.keys(snapshot(server.asSeen(world.path("far")))).filter((path) => !path.endsWith("/")), []);
}, canMount);

test("restore never destroys what is there, and can pick a version", async (world) => {
  world.skill("skills/a", "A.", "one");
  const server = await world.connect();
  const body = async () => (await server.load("a")).body;
  const { trash_path } = await server.call("skill_edit", { name: "a", body: "two" });
  await server.call("skill_edit", { name: "a", body: "three" });
  await server.call("skill_restore", { name: "a", trash_path });
  assert.equal(await body(), "one");
  await server.call("skill_restore", { name: "a" });
  assert.equal(await body(), "three");
  await server.call("skill_trash_user_skill", { name: "a" });
  await server.call("skill_create", { name: "a", description: "A.", body: "newcomer" });
  const displaced = await server.call("skill_restore", { name: "a" });
  assert.equal(await body(), "three");
  assert.match(Deno.readTextFileSync(`${displaced.trash_path}/SKILL.md`), /newcomer/);
  await server.refused("skill_restore", { name: "a", trash_path: world.home }, /trash has no/);
  await server.refused("skill_trash_user_asset", { name: "a", path: "SKILL.md" }, /only with its skill/);
});

test("trashing a linked skill removes only the link, and a trash inside a root is not served", async (world) => {
  world.skill("store/a");
  world.skill("skills/b");
  world.write({ "skills/a": { symlink: "../store/a" } });
  const server = await world.connect(undefined, { env: { TRASH_DIR: world.path("skills/bin") } });
  for (const name of ["a", "b"]) await server.call("skill_trash_user_skill", { name });
  assert.deepEqual([world.exists("skills/a"), world.exists("store/a/SKILL.md"), await server.names()], [
    false,
    true,
    [],
  ]);
  await server.call("skill_restore", { name: "a" });
  assert.equal(Deno.readLinkSync(world.path("skills/a")), "../store/a");
}, isUnix);

test("a trash left by tsoernes/skills-mcp can be restored from", async (world) => {
  world.write({
    "old/skills/20260106T155251+0100__a/SKILL.md": "---\nname: a\ndescription: Old.\n---\n",
    "old/assets/a/20260106T150000Z___notes__n.md": "note",
    "old/assets/a/20260105T150000+0100__lib____init__.py": "code",
  });
  const server = await world.connect(undefined, { env: { TRASH_DIR: world.path("old") } });
  await server.call("skill_restore", { name: "a" });
  await server.call("skill_restore", { name: "a" });
  await server.refused("skill_restore", { name: "a" }, /give path/);
  await server.call("skill_restore", { name: "a", path: "lib/__init__.py" });
  assert.deepEqual([world.read("skills/a/_notes/n.md"), world.read("skills/a/lib/__init__.py")], ["note", "code"]);
});

test("emptying the trash needs confirmation, and deletes only its entries", async (world) => {
  world.skill("skills/a");
  world.write({ "data/trash/not-ours.txt": "keep" });
  await world.ok(["trash", "a"]);
  assert.match((await world.ok(["trash", "--list"])).stdout, /^a +\(whole skill\) +trashed/);
  assert.equal((await world.cli(["trash", "--empty"])).code, 1);
  assert.match((await world.ok(["trash", "--empty", "--yes"])).stdout, /Deleted 1 item/);
  assert.deepEqual(Object.keys(snapshot(world.path("data/trash"))).filter((path) => !path.endsWith("/")), [
    "not-ours.txt",
  ]);
});

test("restore finds its version after a rename or damage, and never takes another skill's", async (world) => {
  world.skill("skills/a", "A.", "one");
  world.skill("skills/b");
  world.write({ "skills/b/f": "x" });
  world.commit("skills");
  const server = await world.connect(["--skills-dir", world.root, "--allow-run"]);
  const { trash_path } = await server.call("skill_edit", { name: "a", body: "two" });
  await server.refused("skill_restore", { name: "b", trash_path }, /of skill "a"/);
  await server.call("skill_set_env", { name: "a", variables: { KEY: "x" } });
  world.write({ "skills/a/SKILL.md": "" });
  await server.call("skill_restore", { name: "a" });
  assert.deepEqual([(await server.load("a")).body, world.git("skills", "check-ignore", "a/.env")], ["one", "a/.env"]);
  await server.call("skill_trash_user_asset", { name: "b", path: "f" });
  await server.call("skill_edit", { name: "b", frontmatter: { name: "c" } });
  await server.call("skill_restore", { name: "c", path: "f" });
  assert.equal(world.read("skills/b/f"), "x");
});
