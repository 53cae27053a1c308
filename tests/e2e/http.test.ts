import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import assert from "node:assert/strict";
import { request } from "node:http";
import { Connection, eventually, isUnix, test } from "../support/world.ts";

async function listen(world, args = [], token = "") {
  world.skill("skills/a");
  const process = world.spawn(["serve", "--http", "0", "--skills-dir", world.root, ...args], {
    env: { SKILLSHELF_TOKEN: token },
  });
  const url = await eventually(() => /http:\S+/.exec(process.stderr)[0]);
  const transport = new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers: token ? { authorization: `Bearer ${token}` } : {} },
  });
  const server = new Connection(new Client({ name: "test", version: "1" }), transport);
  await server.client.connect(transport);
  world.cleanups.push(() => server.client.close());
  return { url, server, process };
}

function statusOf(url, headers = {}, body = '{"jsonrpc":"2.0","id":1,"method":"ping"}') {
  return new Promise((resolve, reject) => {
    const all = { "content-type": "application/json", accept: "application/json, text/event-stream", ...headers };
    request(url, { method: "POST", headers: all, agent: false }, (response) => resolve(response.resume().statusCode))
      .on("error", reject).end(body);
  });
}

test("HTTP is read-only on loopback by default, and turns strangers away", async (world) => {
  const { url, server } = await listen(world, ["--allow-host", "skills.example"]);
  assert.match(url, /^http:\/\/127\.0\.0\.1:/);
  assert.match(server.client.getInstructions(), /<name>a</);
  assert.equal((await server.load("a")).name, "a");
  assert.ok((await server.client.listTools()).tools.every((tool) => tool.annotations.readOnlyHint));
  await server.refused("skill_list_all", { project_roots: [world.home] }, /over HTTP/);
  await server.refused("skill_create", { name: "b", description: "B." }, /off on this server/);
  const statuses = [{}, { host: "skills.example" }, { host: "evil.example" }, { origin: "http://evil.example" }, {
    origin: "null",
  }, { host: "localhost.evil.example" }];
  assert.deepEqual(await Promise.all(statuses.map((headers) => statusOf(url, headers))), [
    200,
    200,
    403,
    403,
    403,
    403,
  ]);
  assert.deepEqual([await statusOf(url, {}, "{"), await statusOf(url, { "content-length": 17 << 20 }, "")], [400, 413]);
  assert.deepEqual(await (await fetch(new URL("/health", url))).json(), { status: "ok" });
});

test("exposure, writing and running need a token", async (world) => {
  for (const args of [["0.0.0.0:0"], ["0", "--toolsets", "author"], ["0", "--allow-run"]]) {
    const { code, stderr } = await world.cli(["serve", "--http", ...args]);
    assert.deepEqual([code, stderr.includes("SKILLSHELF_TOKEN")], [1, true]);
  }
  const { url, server } = await listen(world, ["--toolsets", "use,author"], "right");
  await server.call("skill_create", { name: "b", description: "B." });
  const tries = [{}, { authorization: "Bearer wrong" }, { authorization: "right" }, { authorization: "Bearer right" }];
  assert.deepEqual(await Promise.all(tries.map((headers) => statusOf(url, headers))), [401, 401, 401, 200]);
});

test("SIGTERM lets a request finish, and a client that leaves ends its run", async (world) => {
  world.write({ "skills/a/s.sh": "echo $$ > $1; until [ -e go ]; do sleep 0.05; done; echo done" });
  const { url, server, process } = await listen(world, ["--allow-run"], "token");
  const started = (file) => eventually(() => Number(/\d+\n/.exec(world.read(`skills/a/${file}`))[0]));
  const leaver = new AbortController();
  const params = { name: "skill_run_script", arguments: { name: "a", script_path: "s.sh", args: ["left"] } };
  const headers = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
    authorization: "Bearer token",
  };
  fetch(url, {
    method: "POST",
    headers,
    signal: leaver.signal,
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
  }).catch(() => {});
  const pid = await started("left");
  leaver.abort();
  await eventually(() => assert.throws(() => Deno.kill(pid, "SIGCONT")), 10);

  const cancel = new AbortController();
  server.raw("skill_run_script", { name: "a", script_path: "s.sh", args: ["cancelled"] }, { signal: cancel.signal })
    .catch(() => {});
  const cancelled = await started("cancelled");
  cancel.abort();
  await eventually(() => assert.throws(() => Deno.kill(cancelled, "SIGCONT")), 10);

  const running = server.call("skill_run_script", { name: "a", script_path: "s.sh", args: ["stays"] });
  await started("stays");
  Deno.kill(process.child.pid, "SIGTERM");
  await eventually(() => assert.rejects(statusOf(url)));
  world.write({ "skills/a/go": "" });
  assert.deepEqual([(await running).stdout, await process.exited], ["done\n", 0]);
}, isUnix);
