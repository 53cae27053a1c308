import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { eventually, isUnix, test } from "../support/world.ts";

function remote(world) {
  world.skill("remote/skills/a", "One");
  return { first: world.commit("remote"), url: pathToFileURL(world.path("remote")).href };
}

const shows = (server, description) =>
  eventually(async () => assert.equal((await server.load("a")).description, description));
const syncState = async (server) => (await server.call("skill_server_info")).sync[0];

/** A loopback remote that accepts connections and then answers as told. */
function fakeRemote(world, respond) {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, respond);
  world.cleanups.push(() => void server.shutdown());
  return `127.0.0.1:${server.addr.port}`;
}

test("a source is cloned, updated and force-pushed, and what the user added survives", async (world) => {
  const { url } = remote(world);
  const args = ["--git", url, "--sync-interval", "0.3", "--allow-run"];
  const servers = await Promise.all([world.connect(args), world.connect(args)]);
  for (const server of servers) await shows(server, "One");
  await servers[0].call("skill_store_note", { name: "a", title: "t", content: "My note" });
  await servers[0].call("skill_add_asset", { name: "a", path: "mine.md", content: "x" });
  await servers[0].call("skill_set_env", { name: "a", variables: { KEY: "x" } });
  await servers[0].refused("skill_edit", { name: "a", body: "x" }, /protected/);
  for (const [description, ...more] of [["Two"], ["Rewritten", "--amend"]]) {
    world.skill("remote/skills/a", description);
    world.commit("remote", ...more);
    for (const server of servers) await shows(server, description);
  }
  const skill = await servers[1].load("a");
  assert.deepEqual([skill.files, skill.env_keys, skill.body.includes("My note")], [["mine.md"], ["KEY"], true]);

  Deno.renameSync(world.path("remote"), world.path("gone"));
  await eventually(async () =>
    assert.match((await syncState(servers[0])).error, /does not appear to be a git repository/)
  );
  assert.equal((await (await world.connect(args)).load("a")).description, "Rewritten");
});

test("a ref is a branch, a tag or a commit, and never an option", async (world) => {
  const { url, first } = remote(world);
  world.git("remote", "tag", "-a", "v1", "-m", "v1");
  world.git("remote", "branch", "team/old");
  world.skill("remote/skills/a", "Two");
  world.commit("remote");
  const described = async (args, env) =>
    (await world.cli(["show", "a", "--json", ...args], { env })).json().description;
  for (const ref of ["v1", "team/old", first, first.slice(0, 9)]) {
    assert.equal(await described(["--git", `${url}#${ref}`]), "One", ref);
  }
  assert.equal(await described([], { SKILLS_GIT_URL: world.path("remote"), SKILLS_GIT_BRANCH: "main" }), "Two");
  const missing = await world.cli(["sync", "--git", `${url}#nope`]);
  assert.deepEqual([missing.code, /no branch or tag nope/.test(missing.stdout)], [1, true]);
  for (const source of ["http://me:1/2@127.0.0.1:1/r", "--upload-pack=touch pwned", `${url}#--upload-pack=x`]) {
    assert.equal((await world.cli(["sync", `--git=${source}`])).code, 2);
  }
  assert.match(
    (await world.cli(["sync", "--git", url], { env: { PATH: "" } })).stdout,
    /git is not on the server's PATH/,
  );
});

test("a remote that hangs or denies holds nothing up, and its credentials show nowhere", async (world) => {
  const hanging = fakeRemote(world, (_, { completed }) => completed.catch(() => {}).then(() => new Response()));
  const denying = fakeRemote(world, () => new Response("", { status: 401, headers: { "www-authenticate": "Basic" } }));
  const sources = [`http://me:s3cr3t-pass@${hanging}/r.git`, `http://s3cr3t-token@${denying}/r.git`];
  const server = await world.connect([
    ...sources.flatMap((source) => ["--git", source]),
    "--sync-timeout",
    "2",
    "--log-level",
    "debug",
  ]);
  assert.match((await server.call("skill_list_all")).notice, /not served yet/);
  const info = await eventually(async () => {
    const info = await server.call("skill_server_info");
    assert.match(info.sync[0].error, /timed out after 2 s/);
    assert.match(info.sync[1].error, /terminal prompts disabled|Authentication failed/);
    return info;
  });
  assert.doesNotMatch(JSON.stringify(info) + server.stderr + world.read("data/logs/skillshelf.log"), /s3cr3t/);
});

test("kill -9 during a sync leaves the old copy whole, and the next sync works", async (world) => {
  const { url } = remote(world);
  assert.equal((await world.cli(["sync", "--git", url])).code, 0);
  world.skill("remote/skills/a", "Two");
  world.commit("remote");
  // Stops git halfway, once it has fetched and before it has checked out.
  const git = world.tool("sh", ["-c", "command -v git"]);
  world.write({ "bin/git": `#!/bin/sh\ncase "$*" in *read-tree*) kill -9 $PPID; exit 1;; esac\nexec "${git}" "$@"\n` });
  Deno.chmodSync(world.path("bin/git"), 0o755);
  assert.notEqual(
    (await world.cli(["sync", "--git", url], { env: { PATH: `${world.path("bin")}:${world.env.PATH}` } })).code,
    0,
  );
  const described = async () => (await world.cli(["show", "a", "--json", "--git", url])).json().description;
  assert.equal(await described(), "One");
  assert.equal((await world.cli(["sync", "--git", url])).code, 0);
  assert.equal(await described(), "Two");
}, isUnix);

test("no link leaves a checkout", async (world) => {
  world.skill("private/b");
  world.write({
    "private/key": "LEAK",
    "remote/skills/a/key": { symlink: world.path("private/key") },
    "remote/skills/a/.env": { symlink: world.path("private/key") },
  });
  world.write({
    "remote/skills/b": { symlink: world.path("private/b") },
    "remote/skills/c/SKILL.md": { symlink: world.path("private/b/SKILL.md") },
  });
  const server = await world.connect(["--git", remote(world).url]);
  await shows(server, "One");
  assert.deepEqual([await server.names(), (await server.load("a")).files], [["a"], []]);
  await server.refused("skill_read_asset", { name: "a", path: "key" }, /leads out/);
}, isUnix);
