// Every way to install skillshelf, from outside the checkout and with empty caches.
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { eventually, test, TOP } from "../tests/support/world.ts";

/** A clone of the last commit, and an environment that has the registry's settings but no cache and no Deno. */
function freshMachine(world) {
  const settings = Object.entries(Deno.env.toObject()).filter(([name]) => /cert|proxy|registry/i.test(name));
  const PATH = world.env.PATH.split(":").filter((folder) => !folder.includes("node_modules")).join(":");
  Object.assign(world.env, Object.fromEntries(settings), { PATH, DENO_DIR: world.path("deno-cache") });
  world.git(".", "clone", "-q", TOP, "clone");
  world.skill("skills/knots");
  return world.path("clone");
}

async function assertWorks(world, command) {
  assert.match((await world.cli(["list"], { command })).stdout, /writing-skills/);
  assert.equal((await world.cli(["nonsense"], { command })).code, 2);
  assert.deepEqual(await (await world.connect(undefined, { command })).search("knot"), ["knots"]);
  assert.equal((await world.cli(["doctor"], { command })).code, 0);

  const server = world.spawn(["serve", "--http", "0"], { command });
  const url = await eventually(() => /http:\S+/.exec(server.stderr)[0]);
  Deno.kill(server.child.pid, "SIGTERM");
  assert.equal(await server.exited, 0);
  await assert.rejects(fetch(url));
}

test("npm install of the packed tarball", async (world) => {
  const tarball = world.tool("npm", ["pack", "--silent", "--pack-destination", world.dir], freshMachine(world)).split(
    "\n",
  ).at(-1);
  Deno.removeSync(world.path("clone"), { recursive: true });
  world.tool("npm", ["install", "--global", "--prefix", world.path("global"), world.path(tarball)]);
  await assertWorks(world, [world.path("global/bin/skillshelf")]);
});

test("npm install of a git URL", async (world) => {
  world.write({ "app/package.json": "{}" });
  world.tool("npm", ["install", `git+${pathToFileURL(freshMachine(world))}`], world.path("app"));
  await assertWorks(world, [world.path("app/node_modules/.bin/skillshelf")]);
});

test("deno install -g from a clone", async (world) => {
  const clone = freshMachine(world);
  world.env.PATH += `:${join(Deno.execPath(), "..")}`;
  world.tool(Deno.execPath(), [
    "install",
    "-g",
    "-A",
    "--config",
    "deno.json",
    "--name",
    "skillshelf",
    "--root",
    world.path("global"),
    "main.ts",
  ], clone);
  await assertWorks(world, [world.path("global/bin/skillshelf")]);
});

test("deno run from source in another folder", async (world) => {
  await assertWorks(world, [Deno.execPath(), "run", "-A", join(freshMachine(world), "main.ts")]);
});

test("the README's command serves", async (world) => {
  const server = await world.connect([], {
    command: ["npx", "-y", `deno@${Deno.version.deno}`, "task", "start"],
    cwd: freshMachine(world),
  });
  assert.equal((await server.load("writing-skills")).protected, true);
});

test("the GitHub Action's step annotates and fails", async (world) => {
  const env = {
    GITHUB_ACTION_PATH: freshMachine(world),
    INPUT_PATHS: "skills\nbad one\n",
    INPUT_PROFILE: "default",
    INPUT_STRICT: "true",
    INPUT_DISABLE: "",
    INPUT_IGNORE: "",
  };
  world.write({ "bad one/SKILL.md": "No frontmatter" });
  const { code, stdout } = await world.cli([world.path("clone/scripts/action.sh")], {
    command: ["bash"],
    env,
    cwd: world.dir,
  });
  assert.deepEqual([code, /^::error file=bad one\/SKILL.md.*\nChecked 2 skills/.test(stdout)], [1, true]);
});

// With Deno standing in for denort the output is no program, but the module graph and the includes are real.
test("compile embeds the worker and the skills, and the MCPB manifest is valid", async (world) => {
  const clone = freshMachine(world);
  const compiled = await world.cli(["task", "compile"], {
    command: [Deno.execPath()],
    cwd: clone,
    env: { DENORT_BIN: Deno.execPath() },
  });
  assert.equal(compiled.code, 0, compiled.stderr);
  for (const part of ["worker.js", "stand-ins.js", "skills"]) {
    assert.ok(compiled.stderr.includes(part), compiled.stderr);
  }
  world.tool(
    Deno.execPath(),
    ["run", "-A", "scripts/mcpb.ts", `release/skillshelf-${Deno.build.target}`, "bundle"],
    clone,
  );
  world.tool("npx", ["-y", "@anthropic-ai/mcpb@2.1.2", "validate", "bundle/manifest.json"], clone);
});
