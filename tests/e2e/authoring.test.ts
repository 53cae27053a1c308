import * as fc from "fast-check";
import assert from "node:assert/strict";
import { awkwardText, settings } from "../support/properties.ts";
import { isUnix, skillText, snapshot, test } from "../support/world.ts";

test("each template is valid, is found at once, and its script runs", async (world) => {
  const server = await world.connect(["--skills-dir", world.root, "--allow-run"]);
  for (const template of ["basic", "python", "bash", "nodejs"]) {
    const name = `made-${template}`;
    const { files } = await server.call("skill_create", {
      name,
      description: `Says "hi": ${template}ish`,
      template,
      allowed_tools: ["Read", "Bash(ls *)"],
    });
    assert.equal((await server.search(`${template}ish`))[0], name);
    assert.deepEqual((await server.load(name)).allowed_tools, ["Read", "Bash(ls *)"]);
    if (files.length > 0) {
      assert.equal(
        (await server.call("skill_run_script", { name, script_path: files[0], args: ["you"] })).stdout.trim(),
        "Hello, you",
      );
    }
  }
  assert.equal((await world.cli(["validate", "--strict", "--profile", "spec", world.root])).code, 0);
  await server.refused("skill_create", { name: "made-bash", description: "x" }, /already exists/);
  await server.refused("skill_create", { name: "../My_NewSkill", description: "x" }, /Try "my-new-skill"/);
  await server.refused("skill_create", { name: "long", description: "x".repeat(1025) }, /1024/);
});

test("any description and metadata survive create, edit and load", async (world) => {
  const server = await world.connect();
  const fields = fc.record({
    description: awkwardText.map((text) => `${text}.`.trim()),
    metadata: fc.dictionary(awkwardText.filter((key) => key !== "__proto__"), awkwardText, {
      minKeys: 1,
      maxKeys: 3,
      noNullPrototype: true,
    }),
  }, { noNullPrototype: true });
  let count = 0;
  await fc.assert(
    fc.asyncProperty(fields, fields, async (first, second) => {
      const name = `s${count++}`;
      const loaded = async () =>
        (({ description, metadata, warnings }) => ({ description, metadata, warnings }))(await server.load(name));
      await server.call("skill_create", { name, ...first });
      assert.deepEqual(await loaded(), { ...first, warnings: [] });
      await server.call("skill_edit", { name, frontmatter: second });
      assert.deepEqual(await loaded(), { ...second, warnings: [] });
    }),
    settings(40),
  );
});

test("an edit keeps mode and links, and never makes a skill unservable", async (world) => {
  world.write({
    "skills/a/SKILL.md": { symlink: "../shared.md" },
    "skills/shared.md": skillText("a"),
    "skills/a/run.sh": "echo one\r\n",
  });
  world.write({ "skills/b/SKILL.md": { symlink: "../../dotfiles/b.md" }, "dotfiles/b.md": skillText("b") });
  Deno.chmodSync(world.path("skills/a/run.sh"), 0o750);
  const server = await world.connect();
  await server.call("skill_edit", { name: "a", description: "New" });
  assert.deepEqual([snapshot(world.path("skills/a"))["SKILL.md"], world.read("skills/shared.md")], [
    "-> ../shared.md",
    skillText("a", "New", "Steps of a.\n"),
  ]);
  await server.call("skill_edit", { name: "a", path: "run.sh", old_text: "one\n", new_text: "two\n" });
  assert.equal(snapshot(world.path("skills/a"))["run.sh"], `${0o750} ${btoa("echo two\r\n")}`);

  const before = snapshot(world.root);
  await server.refused("skill_edit", { name: "b", body: "x" }, /dotfiles\/b.md/);
  await server.refused("skill_edit", { name: "a", frontmatter: { description: null } }, /no longer be served/);
  await server.refused("skill_edit", { name: "a", old_text: "---\nname", new_text: "name" }, /no longer be served/);
  await server.refused("skill_edit", { name: "a", frontmatter: { name: "b" } }, /taken/);
  await server.refused("skill_edit", { name: "a" }, /Nothing to change/);
  assert.deepEqual(snapshot(world.root), before);
  await server.call("skill_restore", { name: "a", path: "SKILL.md" });
  assert.deepEqual([snapshot(world.path("skills/a"))["SKILL.md"], world.read("skills/shared.md")], [
    "-> ../shared.md",
    skillText("a"),
  ]);
}, isUnix);

test("assets are added whole, within their limits, all or none", async (world) => {
  world.skill("skills/a");
  const server = await world.connect();
  const add = (path, content, more) => ({ name: "a", path, content, ...more });
  await server.call("skill_add_asset", add("bin/go", "#!/bin/sh\n"));
  await server.call("skill_add_asset", add("x.bin", "AP8=", { encoding: "base64" }));
  await server.call("skill_add_asset", add("big", "x".repeat(4 << 20)));
  assert.ok(!isUnix || Deno.statSync(world.path("skills/a/bin/go")).mode & 0o100);
  assert.deepEqual([...Deno.readFileSync(world.path("skills/a/x.bin"))], [0, 255]);
  const before = snapshot(world.root);
  const bulk = (...paths) => ({ name: "a", overwrite: true, assets: paths.map((path) => ({ path, content: "new" })) });
  await server.refused("skill_add_asset", add("x.bin", "y"), /overwrite/);
  await server.refused("skill_add_asset", add("y.bin", "no!", { encoding: "base64" }), /base64/);
  await server.refused("skill_add_asset", add("bigger", "x".repeat((4 << 20) + 1)), /4 MiB/);
  await server.refused("skill_add_asset", add("skill.md", "x", { overwrite: true }), /skill_edit/);
  await server.refused("skill_add_assets", bulk("x.bin", "new/one", "big/under-a-file"), /in its way/);
  await server.refused("skill_add_assets", bulk("same", "./same"), /clashes/);
  await server.refused("skill_add_assets", bulk(...Array.from({ length: 201 }, (_, index) => `f${index}`)), /200/);
  await server.refused("skill_add_assets", {
    name: "a",
    assets: ["p", "q"].map((path) => ({ path, content: "x".repeat((3 << 20) + 1) })),
  }, /6 MiB/);
  assert.deepEqual(snapshot(world.root), before);
  assert.equal((await world.ok(["trash", "--json"])).json().total, 0);
  assert.equal(
    (await server.call("skill_add_assets", bulk(...Array.from({ length: 200 }, (_, index) => `f${index}`)))).total,
    200,
  );
});

test("no write leaves its skill or reaches a private file", async (world) => {
  world.skill("skills/a");
  world.write({
    "outside/f": "old",
    "skills/a/.env": "K=old",
    "skills/a/.git/config": "old",
    "skills/a/env-link": { symlink: ".env" },
  });
  world.write({
    "skills/a/out": { symlink: "../../outside" },
    "skills/a/git": { symlink: ".git" },
    "skills/a/_notes": { symlink: "../../outside" },
  });
  world.write({ "skills/a/dangling": { symlink: "../../outside/new" }, "skills/a/new-env": { symlink: ".env.local" } });
  const before = [snapshot(world.root), snapshot(world.path("outside"))];
  const server = await world.connect();
  for (
    const path of [
      "../b/x",
      world.path("outside/f"),
      "out/f",
      "out/new/x",
      "dangling/x",
      ".env",
      ".Env.prod",
      "sub/.env",
      ".git/config",
      "git/config",
      "env-link",
      "dangling",
      "new-env",
    ]
  ) {
    await server.refused("skill_add_asset", { name: "a", path, content: "new", overwrite: true });
    await server.refused("skill_edit", { name: "a", path, old_text: "old", new_text: "new" });
    if (!["env-link", "dangling", "new-env"].includes(path)) {
      await server.refused("skill_trash_user_asset", { name: "a", path });
    }
  }
  await server.refused("skill_store_note", { name: "a", title: "t", content: "c" });
  await server.refused("skill_trash_user_skill", { name: "../outside" });
  assert.deepEqual([snapshot(world.root), snapshot(world.path("outside"))], before);
}, isUnix);

test("a protected skill takes notes, assets and secrets in its own overlay, and never changes", async (world) => {
  world.skill("one/a");
  world.skill("two/a");
  world.write({ "one/a/guide.md": "theirs", "one/a/_notes/n.md": "theirs", "skills/a": { symlink: "../one/a" } });
  const before = snapshot(world.path("one"));
  const server = await world.connect(["--skills-dir", world.root, "--library", world.path("one"), "--allow-run"]);
  await server.call("skill_store_note", { name: "a", title: "Tip", content: "Use a walrus." });
  await server.call("skill_add_asset", { name: "a", path: "mine.md", content: "one" });
  await server.call("skill_edit", { name: "a", path: "mine.md", old_text: "one", new_text: "two" });
  await server.call("skill_set_env", { name: "a", variables: { KEY: "value" } });
  assert.deepEqual(await server.search("walrus"), ["a"]);
  await server.refused("skill_edit", { name: "a", body: "x" }, /protected.*Store a note/);
  await server.refused("skill_add_asset", { name: "a", path: "guide.md", content: "x", overwrite: true }, /protected/);
  await server.refused("skill_trash_user_asset", { name: "a", path: "_notes/n.md" }, /protected/);
  await server.refused("skill_trash_user_skill", { name: "a" }, /protected/);
  assert.deepEqual(snapshot(world.path("one")), before);

  const [same, namesake] = await Promise.all(
    ["one", "two"].map(async (root) => (await world.connect(["--library", world.path(root)])).load("a")),
  );
  assert.deepEqual([same.files, same.env_keys, same.notes], [["guide.md", "mine.md"], ["KEY"], 2]);
  assert.deepEqual([namesake.files, namesake.env_keys, namesake.notes], [[], [], undefined]);
}, isUnix);

test("every change and refusal is logged, without content", async (world) => {
  const server = await world.connect(["--skills-dir", world.root, "--allow-run"]);
  await server.call("skill_create", { name: "a", description: "PRIVATE", body: "PRIVATE" });
  await server.refused("skill_edit", { name: "a", old_text: "PRIVATE?", new_text: "PRIVATE" });
  await server.call("skill_set_env", { name: "a", variables: { K: "PRIVATE" } });
  await server.call("skill_trash_user_skill", { name: "a", force: false });
  await server.load("a");
  const log = world.read("data/logs/operations.jsonl");
  const lines = log.trim().split("\n").map((line) => JSON.parse(line)).map(({ op, outcome, skill }) =>
    `${op} ${outcome} ${skill}`
  );
  assert.deepEqual(lines, [
    "skill_create done a",
    "skill_edit refused a",
    "skill_set_env done a",
    "skill_trash_user_skill unchanged a",
  ]);
  assert.doesNotMatch(log, /PRIVATE/);
});

test("an edit reaches one metadata key, mixed line ends, and a skill that is already broken", async (world) => {
  world.write({
    "skills/a/SKILL.md": "---\nname: a\ndescription: A.\nmetadata:\n  x: y\n  team: z\n---\n",
    "skills/a/f": "h\r\none\ntwo\n",
    "skills/b/SKILL.md": "---\nname: b\n---\n",
  });
  const server = await world.connect();
  await server.call("skill_edit", { name: "a", frontmatter: { metadata: { team: null } } });
  await server.call("skill_edit", { name: "a", path: "f", old_text: "one\ntwo", new_text: "1\n2" });
  await server.call("skill_edit", { name: "b", description: "Mended." });
  assert.deepEqual([(await server.load("a")).metadata, world.read("skills/a/f"), await server.names()], [
    { x: "y" },
    "h\r\n1\n2\n",
    ["a", "b"],
  ]);
  await server.refused(
    "skill_add_asset",
    { name: "a", path: "copy/SKILL.md", content: skillText("b") },
    /second skill/,
  );
});

test("what a user added to a protected skill stays within reach, whatever its source does", async (world) => {
  world.skill("lib/a");
  const server = await world.connect(["--library", world.path("lib")]);
  await server.call("skill_add_asset", { name: "a", path: "ref.md", content: "mine" });
  world.write({ "lib/a/ref.md": "theirs" });
  const path = "user-skills/a/ref.md";
  assert.deepEqual((await server.all("skill_list_assets", { name: "a" })).map((row) => row.path), ["ref.md", path]);
  await server.call("skill_edit", { name: "a", path, old_text: "mine", new_text: "ours" });
  await server.call("skill_trash_user_asset", { name: "a", path });
  await server.call("skill_restore", { name: "a" });
  assert.equal((await server.call("skill_read_asset", { name: "a", path })).data, "ours");
  const { overlay_directory } = await server.load("a");
  Deno.renameSync(world.path("lib/a"), world.path("lib/moved"));
  assert.deepEqual((await world.cli(["doctor", "--json", "--library", world.path("lib")])).json().orphaned_overlays, [
    overlay_directory,
  ]);
});

test("a skill can take the place of a bundled one that already has notes", async (world) => {
  world.skill("bundled/a");
  const server = await world.connect([], { env: { SKILLS_DIR: world.path("bundled"), USER_SKILLS_DIR: world.root } });
  await server.call("skill_store_note", { name: "a", title: "t", content: "c" });
  await server.call("skill_create", { name: "a", description: "Mine." });
  const skill = await server.load("a");
  assert.deepEqual([skill.description, skill.protected, skill.notes], ["Mine.", false, 1]);
});
