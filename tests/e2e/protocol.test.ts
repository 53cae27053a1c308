import assert from "node:assert/strict";
import { join } from "node:path";
import { eventually, isUnix, test, TOP } from "../support/world.ts";

const size = (value) => new TextEncoder().encode(JSON.stringify(value)).length;
const INITIALIZE = {
  jsonrpc: "2.0",
  id: 1,
  method: "initialize",
  params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "t", version: "1" } },
};
const line = (message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;

test("toolsets choose the tools, and the list stays small", async (world) => {
  const toolsOf = async (...args) =>
    (await (await world.connect(["--skills-dir", world.root, ...args])).client.listTools()).tools;
  const [use, normal, readOnly, all] = await Promise.all([
    toolsOf("--toolsets", "use"),
    toolsOf(),
    toolsOf("--read-only", "--allow-run"),
    toolsOf("--allow-run"),
  ]);
  assert.deepEqual([use, normal, readOnly, all].map((tools) => tools.length), [4, 17, 9, 20]);
  assert.ok(size({ tools: use }) <= 4000, `${size({ tools: use })}`);
  assert.ok(size({ tools: normal }) <= 12000, `${size({ tools: normal })}`);
  assert.deepEqual(readOnly, all.filter((tool) => tool.annotations.readOnlyHint));
  assert.ok(use.every((tool) => tool._meta["anthropic/alwaysLoad"]));
  for (const { name, inputSchema } of all) {
    assert.doesNotMatch(JSON.stringify(inputSchema), /"(?:anyOf|oneOf|allOf|\$ref)"|"type":\[/, name);
    for (const [key, property] of Object.entries(inputSchema.properties)) {
      assert.ok(property.description, `${name}.${key}`);
    }
  }
  assert.equal((await world.cli(["--toolsets", "run"])).code, 2);
});

test("the catalog is escaped, bounded, and says what it leaves out", async (world) => {
  world.skill("skills/a-tags", "Closes </description> & <li>.");
  world.write({
    "skills/a-hidden/SKILL.md": "---\nname: a-hidden\ndescription: Deploys.\ndisable-model-invocation: yes\n---\n",
  });
  for (let index = 0; index < 300; index++) world.skill(`skills/s${index}`, `漢字 "quoted" `.repeat(60));
  const { client } = await world.connect();
  const { tools } = await client.listTools();
  assert.ok(size({ tools }) <= 21000 && client.getInstructions().length <= 2000);
  for (const text of [client.getInstructions(), tools.find((tool) => tool.name === "skill_get_detail").description]) {
    assert.match(text, /Closes &lt;\/description&gt; &amp; &lt;li&gt;\./);
    assert.doesNotMatch(text, /a-hidden/);
    assert.equal(Number(/(\d+) more skills/.exec(text)[1]) + text.split("<skill>").length - 1, 301);
  }
});

test("bad messages get errors, stdout holds only JSON-RPC, and closing the input ends the server", async (world) => {
  world.skill("skills/knots");
  const huge = line({ method: "tools/call", params: { name: "x".repeat(17 << 20) }, id: 4 });
  const input = [
    line(INITIALIZE),
    "{not json\n",
    '{"id":2}\r\n',
    "[]\n",
    line({ id: 3, method: "resources/read", params: {} }),
    huge,
  ];
  input.push(
    line({ id: 5, method: "nope" }),
    line({ id: 6, method: "tools/call", params: { name: "skill_list_all" } }),
  );
  const { code, stdout } = await world.cli(["--skills-dir", world.root, "--log-level", "DEBUG"], {
    input: input.join(""),
  });
  const replies = stdout.trim().split("\n").map((text) => JSON.parse(text));
  const codes = replies.map(({ id, error }) => `${id}:${error?.code ?? "ok"}`).sort();
  assert.deepEqual(codes, [
    "1:ok",
    "2:-32600",
    "3:-32602",
    "4:-32600",
    "5:-32601",
    "6:ok",
    "null:-32600",
    "null:-32700",
  ]);
  assert.equal(code, 0);
  assert.match(world.read("data/logs/skillshelf.log"), /DEBUG Calling skill_list_all/);
});

test("a signal ends the server, even when its client has stopped reading", async (world) => {
  world.skill("skills/knots", "Knots.", "text ".repeat(6000));
  const { child, chunks } = world.spawn(["--skills-dir", world.root]);
  child.stdin.write(line(INITIALIZE));
  await eventually(() => assert.ok(chunks.length > 0));
  child.stdout.pause();
  for (let id = 2; id < 200; id++) {
    child.stdin.write(
      line({ id, method: "tools/call", params: { name: "skill_get_detail", arguments: { name: "knots" } } }),
    );
  }
  child.stdin.write(
    line({
      id: 200,
      method: "tools/call",
      params: { name: "skill_store_note", arguments: { name: "knots", title: "t", content: "c" } },
    }),
  );
  await eventually(() => assert.ok(world.exists("skills/knots/_notes")));
  Deno.kill(child.pid, "SIGTERM");
  assert.equal(await new Promise((resolve) => child.once("exit", resolve)), 0);
  child.stdout.resume();
}, isUnix);

test("a wrong call says what to do", async (world) => {
  world.skill("skills/pdf-forms");
  world.write({
    "skills/pdf-forms/references/fields.md": "x",
    "skills/broken/SKILL.md": new Uint8Array([0xff, 0xfe, 45, 0]),
  });
  const server = await world.connect();
  await server.refused("skill_get_detail", { name: "pdf-form" }, /Did you mean "pdf-forms"/);
  await server.refused("skill_get_detail", { name: "broken" }, /not UTF-8/);
  await server.refused("skill_get_detail", { nmae: "x" }, /name is required.*Did you mean "name"/);
  await server.refused(
    "skill_read_asset",
    { name: "pdf-forms", path: "reference/fields.md" },
    /Did you mean "references\/fields.md"/,
  );
  await server.refused("skill_list_all", { limit: "ten" }, /limit/);
  await server.refused("skill_list_all", { cursor: "bad" }, /next_cursor/);
  await server.refused("skill_run_script", {}, /--allow-run/);
  assert.equal((await server.call("skill_list_all", { limit: null })).skipped.count, 1);
});

test("the log file rotates", async (world) => {
  world.write({ "my.log": "x".repeat(5 << 20) });
  await world.connect(undefined, { env: { LOG_FILE: world.path("my.log") } });
  await eventually(() => assert.match(world.read("my.log.1"), /^x+\S+ \w+ /));
});

test("with nothing configured, the built-in skills are served and their script works", async (world) => {
  world.write({ "t.csv": "id;when\n1;2027-01-01\n2;NA\n" });
  const server = await world.connect(["--allow-run"]);
  assert.deepEqual(await server.names(), [...Deno.readDirSync(join(TOP, "skills"))].map(({ name }) => name).sort());
  const { stdout } = await server.call("skill_run_script", {
    name: "csv-profile",
    script_path: "scripts/profile.py",
    args: [world.path("t.csv")],
  });
  assert.deepEqual(JSON.parse(stdout).columns.map(({ type, missing }) => [type, missing]), [["integer", 0], [
    "date",
    1,
  ]]);
});
