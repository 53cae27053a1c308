// Checks by programs that we did not write.
import assert from "node:assert/strict";
import { COMMAND, eventually, test } from "../tests/support/world.ts";

const registrySettings = Object.fromEntries(
  Object.entries(Deno.env.toObject()).filter(([name]) => /cert|proxy|registry/i.test(name)),
);

test("MCP Inspector accepts the tool schemas and verifies the skills", async (world) => {
  world.write({
    "server": `#!/bin/sh\nDENO_DIR='${world.env.DENO_DIR}' exec ${
      COMMAND.map((word) => `'${word}'`).join(" ")
    } --allow-run\n`,
  });
  Deno.chmodSync(world.path("server"), 0o755);
  const env = { ...registrySettings, MCP_INSPECTOR_SECRET_STORE: "memory" };
  for (const args of [["tools/list", "--strict"], ["skills/list", "--verify"]]) {
    const inspector = ["-y", "@modelcontextprotocol/inspector@2.19.0", "--cli", "./server", "--method", ...args];
    const { code, stdout, stderr } = await world.cli(inspector, { command: ["npx"], env, cwd: world.dir });
    assert.equal(code, 0, stderr);
    assert.match(stdout, /writing-skills/);
  }
});

const SCENARIOS = [
  ...["enumeration", "manifest", "directory"].map((name) => `sep-2640-skills-${name}`),
  // The others call tools, prompts and resources that only the suite's own example server has.
  ...[
    "server-initialize",
    "ping",
    "tools-list",
    "resources-list",
    "prompts-list",
    "completion-complete",
    "dns-rebinding-protection",
  ],
];

test("the conformance suite passes", async (world) => {
  const server = world.spawn(["serve", "--http", "0"]);
  const url = await eventually(() => /http:\S+/.exec(server.stderr)[0]);
  const suite = [
    Deno.execPath(),
    "run",
    "-q",
    "--no-config",
    "-R",
    "-E",
    "-S",
    "-N=127.0.0.1",
    "npm:@modelcontextprotocol/conformance@0.2.0-alpha.12",
  ];
  for (const scenario of SCENARIOS) {
    const args = ["server", "--url", url, "--scenario", scenario, "--spec-version", "2025-11-25", "--force"];
    const { stdout, stderr } = await world.cli(args, { command: suite, env: registrySettings });
    assert.match(stdout + stderr, /Passed: ([1-9]\d*)\/\1, 0 failed/, scenario);
  }
});
