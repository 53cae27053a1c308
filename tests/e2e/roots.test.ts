import assert from "node:assert/strict";
import { eventually, skillText, test } from "../support/world.ts";

const own = (names) => names.filter((name) => !["csv-profile", "using-skillshelf", "writing-skills"].includes(name));

test("project beats user beats library, and doctor says who is shadowed", async (world) => {
  const roots = [
    "work/.agents/skills",
    "work/.claude/skills",
    "work/.skill",
    "home/.agents/skills",
    "home/.claude/skills",
    "home/.skill",
    "home/.skill-mcp/skills",
    "lib",
  ];
  roots.forEach((root, index) => roots.forEach((_, name) => name <= index && world.skill(`${root}/s${name}`, root)));
  world.write({ "work/src/deep/x": "" });
  const args = ["--library", world.path("lib")];
  const server = await world.connect(args, { cwd: world.path("work/src/deep") });
  assert.deepEqual((await server.all("skill_list_all")).map((row) => row.description), roots);
  const report = (await world.cli(["doctor", "--json", ...args], { cwd: world.path("work") })).json();
  assert.deepEqual([report.shadowed.length, report.handshake.ok, report.catalog.skills], [28, true, 8]);
  assert.ok(report.sandbox.read.includes(world.path("lib")) && !report.sandbox.write.includes(world.path("lib")));
});

test("the older servers' variables name roots, and the flag replaces them", async (world) => {
  for (const name of ["user", "mcp", "bundled", "flag"]) world.skill(`${name}/${name}`);
  world.skill("home/.agents/skills/personal");
  const env = {
    USER_SKILLS_DIR: world.path("user"),
    MCP_SKILLS_DIR: world.path("mcp"),
    SKILLS_DIR: world.path("bundled"),
  };
  const server = await world.connect([], { env });
  assert.deepEqual(await server.names({ project_roots: [world.home] }), ["bundled", "mcp", "user"]);
  await server.refused("skill_set_directory", { path: world.home }, /named roots/);
  assert.equal((await server.load("bundled")).protected, true);
  const { path } = await server.call("skill_store_note", { name: "bundled", title: "t", content: "In the overlay" });
  assert.ok(world.exists(`user/bundled/${path}`));
  assert.match(
    (await server.call("skill_read_asset", { name: "bundled", path: `user-skills/bundled/${path}` })).data,
    /In the overlay/,
  );
  assert.equal(
    (await (await world.connect([], { env: { SKILLS_DIR: env.SKILLS_DIR } })).load("bundled")).protected,
    false,
  );
  assert.deepEqual(await (await world.connect(["--skills-dir", "~/../flag"], { env })).names(), ["flag"]);
});

test("a model's choice of project beats the client's roots, which beat CLAUDE_PROJECT_DIR", async (world) => {
  for (const name of ["variable", "client", "later", "chosen"]) world.skill(`${name}/.claude/skills/${name}`);
  world.skill("chosen/elsewhere/hidden");
  const env = { CLAUDE_PROJECT_DIR: world.path("variable") };
  assert.deepEqual(own(await (await world.connect([], { env })).names()), ["variable"]);
  const roots = [world.path("client")];
  const server = await world.connect([], { env, roots });
  assert.deepEqual(own(await server.names()), ["client"]);
  roots[0] = world.path("later");
  await server.client.sendRootsListChanged();
  await eventually(async () => assert.deepEqual(own(await server.names()), ["later"]));
  assert.deepEqual(own(await server.names({ project_roots: [world.path("chosen")] })), ["chosen"]);
  await server.call("skill_create", { name: "made", description: "Made.", scope: "project" });
  await server.call("skill_create", { name: "mine", description: "Mine." });
  assert.ok(world.exists("chosen/.agents/skills/made/SKILL.md") && world.exists("home/.agents/skills/mine/SKILL.md"));
  assert.deepEqual(own((await server.call("skill_set_directory", { path: world.path("chosen/elsewhere") })).names), [
    "mine",
  ]);
  assert.deepEqual(
    own((await server.call("skill_set_directory", { path: world.path("client/.claude/skills") })).names),
    ["client", "mine"],
  );
  await server.refused("skill_set_directory", { path: world.path("nowhere") }, /not a readable folder/);
});

test("namesakes are all listed, load by path, and make a write by name ambiguous", async (world) => {
  world.write({
    "skills/a/pdf/SKILL.md": skillText("pdf", "First."),
    "skills/b/pdf/SKILL.md": skillText("pdf", "Other."),
  });
  const server = await world.connect();
  assert.deepEqual(await server.names(), ["pdf", "pdf"]);
  assert.match((await server.load("pdf")).warnings.join(), /b\/pdf\/SKILL.md/);
  assert.equal((await server.load("b/pdf/SKILL.md")).description, "Other.");
  await server.refused("skill_edit", { name: "pdf", body: "x" }, /"a\/pdf\/SKILL.md", "b\/pdf\/SKILL.md"/);
  await server.call("skill_edit", { name: "b/pdf/SKILL.md", description: "First." });
  assert.deepEqual(await server.names(), ["pdf"]);
});

test("--include and --exclude hold on every interface", async (world) => {
  for (const folder of ["team/open", "team/open/inner-secret", "team/top-secret", "other/extra"]) {
    world.skill(`skills/${folder}`);
  }
  const filters = ["--include", "team/**", "--exclude", "*-secret"];
  const server = await world.connect(["--skills-dir", world.root, ...filters]);
  assert.deepEqual([await server.names(), await server.search("things")], [["open"], ["open"]]);
  const { client } = server;
  const seen = [
    client.getInstructions(),
    await client.listPrompts(),
    await client.listResources(),
    await server.load("open"),
    await server.call("skill_validate"),
  ];
  assert.doesNotMatch(JSON.stringify(seen), /secret|extra/);
  await server.refused("skill_get_detail", { name: "team/top-secret/SKILL.md" });
  await server.refused("skill_read_asset", { name: "open", path: "inner-secret/SKILL.md" });
  assert.equal((await world.ok(["list", "--json", ...filters])).json().total, 1);
});

test("without a usable data folder, reading still works and a change names the cause", async (world) => {
  world.manySkills();
  world.write({ "a-file": "" });
  const env = { SKILLSHELF_HOME: world.path("a-file/data") };
  const server = await world.connect(undefined, { env });
  assert.equal((await server.search("token7x"))[0], "filler-7");
  await server.refused("skill_edit", { name: "filler-7", body: "x" }, /a-file/);
  assert.equal((await (await world.connect([], { env })).names()).length, 3);
  assert.match(
    (await world.cli(["list"], { env: { SKILLSHELF_HOME: "", HOME: "", USERPROFILE: "" } })).stderr,
    /set HOME or SKILLSHELF_HOME/,
  );
});
