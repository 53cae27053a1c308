import assert from "node:assert/strict";
import { COMMAND, eventually, has, isUnix, skillText, test } from "../support/world.ts";

test("a skill's whole life from the command line", async (world) => {
  await world.ok(["new", "greet", "--description", "Greets people.", "--template", "bash"]);
  await world.ok(["add", "greet", "docs/tone.md", "-"], { input: "Be kind." });
  await world.ok(["edit", "greet", "scripts/main.sh", "--old", "Hello", "--new", "Welcome"]);
  assert.equal((await world.ok(["run", "greet", "scripts/main.sh", "--", "--you"])).stdout, "Welcome, --you\n");
  await world.ok(["note", "greet", "Tip", "Smile."]);
  await world.ok(["trash", "greet"]);
  assert.equal((await world.ok(["list"])).stdout, "");
  await world.ok(["restore", "greet"]);
  assert.match((await world.ok(["show", "greet"])).stdout, /Greets people\.[^]*docs\/tone.md[^]*Smile\./);
  assert.match((await world.ok(["search", "greeting", "someone"])).stdout, /^greet /);
}, isUnix);

test("the older server's flags mean the matching commands, and --json gives the tool's result", async (world) => {
  world.skill("skills/a", '"Rings \\e[31m\\a bells."');
  world.write({ "skills/a/f.txt": "0123456789" });
  const server = await world.connect();
  assert.deepEqual((await world.ok(["--list", "--json"])).json(), await server.call("skill_list_all"));
  assert.deepEqual((await world.ok(["--detail", "a", "--json"])).json(), await server.load("a"));
  assert.equal((await world.ok(["--search=bells", "--json"])).json().total, 1);
  assert.match((await world.ok(["--assets", "a"])).stdout, /^f.txt +10 B +text\/plain\n$/);
  assert.equal((await world.ok(["--max-bytes", "4", "--read", "a", "f.txt"])).stdout, "0123");
  assert.equal((await world.ok(["list"])).stdout, "a  Rings \\u001b[31m\\u0007 bells.\n");
});

test("the exit status tells wrong usage from failure", async (world) => {
  const outcomes = [
    [["--version"], 0, /^skillshelf \d/],
    [["--help"], 0, /validate[^]*Examples/],
    [["help", "run"], 0, /--timeout/],
    [["serch", "x"], 2, /Did you mean "search"/],
    [["list", "--librar", "x"], 2, /Did you mean "--library"/],
    [["show"], 2, /NAME is missing/],
    [["list", "--limit", "many"], 2, /give a number/],
    [["list", "--skills-dir", ""], 2, /empty value/],
    [["show", "nothing"], 1, /There is no skill/],
    [["new", "a", "-d", "A.", "--read-only"], 1, /--read-only/],
  ];
  for (const [args, code, pattern] of outcomes) {
    const result = await world.cli(args);
    assert.equal(result.code, code, args.join(" "));
    assert.match(code === 0 ? result.stdout : result.stderr, pattern);
  }
});

test("on a terminal, nothing prompts for permissions, a secret is hidden, and serve explains itself", async (world) => {
  const onTerminal = async (args, cue, keys) => {
    const line = [...COMMAND, ...args].map((word) => `'${word}'`).join(" ");
    const { child, chunks, exited } = world.spawn(["-qec", line, "/dev/null"], { command: ["script"] });
    const screen = () => chunks.join("");
    await eventually(() => assert.match(screen(), cue));
    child.stdin.write(keys);
    assert.equal(await exited, 0);
    assert.doesNotMatch(screen(), /Deno requests/);
    return screen();
  };
  await onTerminal(["new", "a", "-d", "A."], /Created/, "");
  assert.doesNotMatch(await onTerminal(["env", "a", "KEY"], /hidden/, "hunter3\x7f2\r"), /hunter/);
  assert.equal(world.read("home/.agents/skills/a/.env"), "KEY='hunter2'\n");
  await onTerminal(["serve"], /Serving 4 skills[^]*skillshelf setup/, "\x04");
}, Deno.build.os === "linux" && has("script"));

test("in a large library, show finds the same skill as a full scan", async (world) => {
  world.manySkills();
  world.write({
    "skills/pdf/SKILL.md": skillText("other"),
    "skills/deep/pdf/SKILL.md": skillText("pdf", "Deep."),
    "skills/filler-1/SKILL.md": skillText("filler-2"),
  });
  await world.ok(["list"]);
  for (const [name, path] of [["pdf", "deep/pdf"], ["filler-2", "filler-2"], ["other", "pdf"]]) {
    assert.equal((await world.ok(["show", name, "--json"])).json().path, `${path}/SKILL.md`);
  }
  assert.equal((await world.cli(["show", "filler-2", "--skills-dir", world.root, "--exclude", "filler-2"])).code, 1);
});

test("a slip is answered with the next step", async (world) => {
  world.write({ "skills/bare/SKILL.md": "# Only a body\n", "home/whole.md": skillText("other") });
  await world.ok(["edit", "bare", "-d", "Mended."]);
  assert.equal((await world.ok(["show", world.path("skills/bare"), "--json"])).json().body, "# Only a body\n");
  assert.match((await world.ok(["edit", "bare", "--body-file", "whole.md"])).stdout, /frontmatter of its own/);
  await world.ok(["edit", "bare", "--old", "description: Mended.", "--new", "name: renamed\ndescription: Mended."]);
  await world.ok(["trash", "bare"]);
  assert.match((await world.cli(["show", "renamed", "--skills-dir", world.root])).stderr, /restore it/);
  await world.ok(["restore", "bare"]);
  assert.match((await world.ok(["list", "--library", "nope"])).stderr, /library .*nope does not exist/);
});
