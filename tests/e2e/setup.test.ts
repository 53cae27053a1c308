import { parse as parseJsonc } from "jsonc-parser";
import assert from "node:assert/strict";
import { parse as parseToml } from "smol-toml";
import { isUnix, test } from "../support/world.ts";

const TABLES = {
  "claude-desktop": "mcpServers",
  "claude-code": "mcpServers",
  "cursor": "mcpServers",
  "vscode": "servers",
  "zed": "context_servers",
  "codex": "mcp_servers",
  "gemini": "mcpServers",
  "qwen": "mcpServers",
  "kilo": "mcp",
  "roo": "mcpServers",
  "windsurf": "mcpServers",
  "opencode": "mcp",
};

test("every client gets a command that serves from any folder", async (world) => {
  world.skill("skills/a");
  const commands = new Set();
  for (const [client, table] of Object.entries(TABLES)) {
    const { file } =
      (await world.cli(["setup", client, "--skills-dir", "skills", "--read-only", "--json"], { cwd: world.dir }))
        .json();
    assert.ok(file.startsWith(world.home));
    const { command, args = [] } =
      (client === "codex" ? parseToml : parseJsonc)(Deno.readTextFileSync(file))[table].skillshelf;
    commands.add(JSON.stringify([command, args].flat()));
  }
  assert.equal(commands.size, 1);
  const server = await world.connect([], { command: JSON.parse([...commands][0]) });
  assert.deepEqual([await server.names(), (await server.client.listTools()).tools.length], [["a"], 9]);
  assert.ok((await world.cli(["setup", "--json"])).json().result.every((row) => row.found && row.configured));
});

const FILES = [
  [
    "vscode",
    ".vscode/mcp.json",
    '\uFEFF// mine\r\n{\r\n\t"servers": { // all\r\n\t\t/* first */ "x": {"command":"é"}, // why\r\n\t},\r\n}\r\n',
  ],
  ["cursor", ".cursor/mcp.json", '{"mcpServers":{"x":{"n":12345678901234567890}}}'],
  ["opencode", "opencode.jsonc", '{\n  "mcp": {\n    "servers": {\n      "x": {}\n    }\n  }\n}\n'],
  ["codex", ".codex/config.toml", "# mine\r\nmodel = \"x\"  # why\r\n\r\n[mcp_servers.x]\r\ncommand = 'y'\r\n"],
];

for (const [client, path, text] of FILES) {
  test(`setup ${client} keeps the rest of ${path}, and removing gives it back`, async (world) => {
    world.write({ [`p/${path}`]: text });
    const setup = async (...args) =>
      (await world.cli(["setup", client, "--project", "--json", ...args], { cwd: world.path("p") })).json();
    assert.equal(Deno.readTextFileSync((await setup()).backup), text);
    assert.equal((await setup()).changed, false);
    await setup("--allow-run");
    assert.equal((await setup()).changed, false);
    assert.match(world.read(`p/${path}`), /skillshelf[^]*--allow-run/);
    await setup("--remove");
    assert.equal(world.read(`p/${path}`).trimEnd(), text.trimEnd());
  });
}

test("setup keeps a link and the user's own keys, and leaves alone what it cannot parse", async (world) => {
  world.write({
    "dot.json": '{"mcpServers":{"skillshelf":{"command":"old","env":{"A":"b"}}}}',
    "home/.cursor/mcp.json": { symlink: "../../dot.json" },
  });
  world.write({ "home/.gemini/settings.json": '{"a": ', "home/.qwen/settings.json": '{"mcpServers": []}' });
  assert.match((await world.cli(["setup", "cursor", "--print"])).stdout, /"skillshelf"/);
  assert.match(world.read("dot.json"), /"old"/);
  await world.cli(["setup", "cursor"]);
  const { command, env } = JSON.parse(world.read("dot.json")).mcpServers.skillshelf;
  assert.deepEqual([command === "old", env], [false, { A: "b" }]);
  for (const client of ["gemini", "qwen"]) assert.match((await world.cli(["setup", client])).stderr, /Left .* alone/);
  assert.equal(world.read("home/.gemini/settings.json"), '{"a": ');
}, isUnix);

test("removing from the middle of a TOML file leaves its neighbours' comments", async (world) => {
  const [before, after] = ['model = "x"\n', '\n# about gh\n[mcp_servers.gh]\ncommand = "gh"\n'];
  const ours =
    '\n[mcp_servers.skillshelf]\ncommand = "old"\nargs = [\n  "a",\n]\n\n[mcp_servers.skillshelf.env]\nA = "b"\n';
  world.write({
    "home/.codex/config.toml": before + ours + after,
    "home/.cursor/mcp.json": '{"mcpServers":{"skillshelf":{"url":"x"}}}',
  });
  await world.cli(["setup", "codex", "--remove"]);
  assert.equal(world.read("home/.codex/config.toml"), before + after);
  assert.match((await world.cli(["setup", "cursor"])).stderr, /HTTP server/);
});
