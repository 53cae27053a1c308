import assert from "node:assert/strict";
import { eventually, has, isUnix, snapshot, test } from "../support/world.ts";

const [python, node] = [has("python3"), has("node")];
const isLinux = Deno.build.os === "linux";

async function runner(world, files, options, args = ["--skills-dir", world.root]) {
  world.skill("skills/a");
  world.write(Object.fromEntries(Object.entries(files).map(([path, content]) => [`skills/a/${path}`, content])));
  const server = await world.connect([...args, "--allow-run"], options);
  server.run = (script_path, more) => server.call("skill_run_script", { name: "a", script_path, ...more });
  return server;
}

/** A killed process may linger as a zombie where nothing reaps orphans. */
function isRunning(pid) {
  try {
    return !/\) Z /.test(Deno.readTextFileSync(`/proc/${pid}/stat`));
  } catch {
    return false;
  }
}

const allEnd = (pids) => eventually(() => assert.deepEqual(pids.trim().split(/\s+/).filter(isRunning), []), 5);

test("scripts run by extension or shebang, and arguments arrive as text", async (world) => {
  const server = await runner(world, {
    "s.py": "import sys, helper\r\nprint(*sys.argv[1:], sep='|')",
    "helper.py": "",
    "s.sh": 'IFS="|"; echo "$*"',
    "s.mjs": 'console.log(process.argv.slice(2).join("|"))',
    "s.ts": 'const args: string[] = Deno.args; console.log(args.join("|"))',
    "bin/plain": "#!/usr/bin/env -S python3 -u\nimport sys, helper\nprint(*sys.argv[1:], sep='|')",
    "echo": Deno.readFileSync("/bin/echo"),
    "crlf.sh": "echo hi\r\n",
    "odd.rb": "#!/usr/bin/env no-such-ruby\n",
    "notes.txt": "text",
  });
  const args = ["two words", `"it's"`, "$(touch pwned)", "--flag", "*"];
  for (const script of ["s.py", "s.sh", "s.mjs", "s.ts", "bin/plain"]) {
    assert.equal((await server.run(script, { args })).stdout, `${args.join("|")}\n`, script);
  }
  assert.equal((await server.run("echo", { args: ["binary"] })).stdout, "binary\n");
  await server.refused("skill_run_script", { name: "a", script_path: "crlf.sh" }, /CRLF/);
  await server.refused(
    "skill_run_script",
    { name: "a", script_path: "odd.rb" },
    /no-such-ruby is not on the server's PATH/,
  );
  await server.refused("skill_run_script", { name: "a", script_path: "notes.txt" }, /#! line/);
  await server.refused("skill_run_script", { name: "a", script_path: "../../x.sh" }, /not allowed/);
  await server.refused("skill_run_script", { name: "a", script_path: "s.sh", timeout: 601 }, /600/);
  assert.ok(!world.exists("skills/a/pwned") && !world.exists("skills/a/__pycache__"));
}, isLinux && python && node);

test("a script gets its own variables, folder and input, and nothing else of the server's", async (world) => {
  world.write({ "project/out/x": "" });
  const files = {
    "s.sh": 'pwd; echo "$SKILL_DIR|$SERVER_SECRET|$HTTPS_PROXY|${#KEY}|$KEY"; cat; printf "caf\\351" >&2; exit 3',
    "sub/x": "",
    ".env": "export KEY='a #secret'\r\n",
  };
  const env = { SERVER_SECRET: "x", HTTPS_PROXY: "http://proxy.invalid", CLAUDE_PROJECT_DIR: world.path("project") };
  const server = await runner(world, files, { env });
  const dir = world.path("skills/a");
  const { duration_ms: _, ...result } = await server.run("s.sh");
  assert.deepEqual(result, {
    exit_code: 3,
    stdout: `${dir}\n${dir}||http://proxy.invalid|9|***\n`,
    stderr: "caf\uFFFD",
    timed_out: false,
    truncated: false,
  });
  assert.match((await server.run("s.sh", { working_dir: "sub", stdin: "typed" })).stdout, /a\/sub\n.*\ntyped$/);
  assert.match((await server.run("s.sh", { working_dir: world.path("project/out") })).stdout, /^.*project\/out\n/);
  for (const working_dir of [world.home, ".."]) {
    await server.refused("skill_run_script", { name: "a", script_path: "s.sh", working_dir });
  }
}, isUnix);

test("no process outlives its run, however the run ends", async (world) => {
  const forks = "sleep 300 & A=$!; setsid sleep 300 >/dev/null 2>&1 & echo $A $! | tee $1";
  const server = await runner(world, {
    "exits.sh": forks,
    "hangs.sh": `trap '' TERM; ${forks}; echo $$ >> $1; sleep 300`,
  });
  const exited = await server.run("exits.sh", { args: ["exited"] });
  assert.deepEqual([exited.exit_code, exited.timed_out], [0, false]);
  await allEnd(exited.stdout);

  const timedOut = await server.run("hangs.sh", { args: ["late"], timeout: 1 });
  assert.deepEqual([timedOut.timed_out, /^\d+ \d+\n$/.test(timedOut.stdout)], [true, true]);
  await allEnd(world.read("skills/a/late"));

  const started = (file) => eventually(() => /^\d+ \d+\n\d+\n$/.exec(world.read(`skills/a/${file}`))[0]);
  const cancel = new AbortController();
  const cancelled = server.raw("skill_run_script", { name: "a", script_path: "hangs.sh", args: ["cancelled"] }, {
    signal: cancel.signal,
  });
  const pids = await started("cancelled");
  assert.ok(pids.trim().split(/\s+/).every(isRunning));
  cancel.abort();
  await assert.rejects(cancelled);
  await allEnd(pids);

  server.run("hangs.sh", { args: ["orphaned"] }).catch(() => {});
  const last = await started("orphaned");
  Deno.kill(server.transport.pid, "SIGTERM");
  await allEnd(last);
}, isLinux);

test("100 MB of output gives its head and tail and little memory", async (world) => {
  const server = await runner(world, { "flood.sh": "echo START; yes | head -c $1; echo END" });
  const peak = () =>
    Number(/VmHWM:\s*(\d+)/.exec(Deno.readTextFileSync(`/proc/${server.transport.pid}/status`))[1]) * 1024;
  await server.run("flood.sh", { args: ["10"] });
  const before = peak();
  const { stdout, truncated } = await server.run("flood.sh", { args: ["100000000"] });
  assert.ok(truncated && stdout.startsWith("START\ny") && stdout.endsWith("y\nEND\n") && stdout.length < 16_100);
  assert.ok(peak() - before < 30e6, `${peak() - before}`);
}, isLinux);

test("long runs send progress, wait their turn, and hold up no other call", async (world) => {
  const server = await runner(world, { "waits.sh": "echo >> started; until [ -e go ]; do sleep 0.05; done" });
  let progress = 0;
  const runs = Array.from(
    { length: 6 },
    () => server.raw("skill_run_script", { name: "a", script_path: "waits.sh" }, { onprogress: () => progress++ }),
  );
  await eventually(() => assert.ok(progress >= 6 && world.read("skills/a/started").length >= 4));
  assert.deepEqual([world.read("skills/a/started").length, await server.names()], [4, ["a"]]);
  world.write({ "skills/a/go": "" });
  assert.deepEqual((await Promise.all(runs)).map(({ content }) => JSON.parse(content[0].text).exit_code), [
    0,
    0,
    0,
    0,
    0,
    0,
  ]);
}, isUnix);

function buildWheel(world, name, version) {
  const info = `${name}-${version}.dist-info`;
  world.write({
    [`build/${name}.py`]: `VERSION = "${name}${version}"`,
    [`build/${info}/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n`,
    [`build/${info}/WHEEL`]: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    [`build/${info}/RECORD`]: "",
    "wheels/.keep": "",
  });
  world.tool(
    "python3",
    ["-m", "zipfile", "-c", `../wheels/${name}-${version}-py3-none-any.whl`, `${name}.py`, info],
    world.path("build"),
  );
}

test("PEP 723 dependencies come through uv, merged across skills", async (world) => {
  for (const [name, version] of [["alpha", 1], ["alpha", 2], ["alpha", 3], ["beta", 1]]) {
    buildWheel(world, name, version);
  }
  const needs = (requirement) => `# /// script\n# dependencies = ["${requirement}"]\n# ///\n`;
  world.write({ "uv.toml": `no-index = true\nfind-links = ["wheels"]\n` });
  for (const name of ["b", "c"]) world.skill(`skills/${name}`);
  world.write({
    "skills/b/lib/two.py": `${needs("beta")}from beta import VERSION`,
    "skills/b/.env": "WHO=bee\nB=1",
    "skills/c/one.py": "",
    "skills/c/lib/two.py": "",
  });
  const files = {
    "one.py": `${needs("alpha<3")}from alpha import VERSION\nif __name__ == "__main__": print(VERSION)`,
    ".env": "WHO=a",
  };
  const server = await runner(world, files, {
    env: { UV_CONFIG_FILE: world.path("uv.toml"), UV_PYTHON_DOWNLOADS: "never" },
  });
  assert.equal((await server.run("one.py")).stdout, "alpha2\n");

  const code = `${needs("alpha!=2")}import os, one, lib.two\nprint(one.VERSION, lib.two.VERSION, os.environ["WHO"])`;
  assert.equal(
    (await server.call("skill_run_python", { code, skill_references: ["a:one.py", "b:lib/two.py"] })).stdout,
    "alpha1 beta1 bee\n",
  );
  await server.refused(
    "skill_run_python",
    { code: needs("alpha==3"), skill_references: ["a:one.py"] },
    /uv could not install.*alpha/s,
  );
  await server.refused("skill_run_python", { code, skill_references: ["a:gone.py"] }, /no file "gone.py"/);
  await server.refused(
    "skill_run_python",
    { code, skill_references: ["a:one.py", "c:lib/two.py"] },
    /both have a module named "one"/,
  );
  await server.refused(
    "skill_run_python",
    { code, skill_references: ["b:lib/two.py", "c:lib/two.py"] },
    /module named "lib.two"/,
  );
  assert.equal((await server.call("skill_run_python", { code: "print(6 * 7)" })).stdout.trim(), "42");
}, python && has("uv"));

for (const flag of ["--skills-dir", "--library"]) {
  test(`npm packages are installed once, again on a change, and without secrets, under ${flag}`, async (world) => {
    for (const version of [1, 2]) {
      world.write({
        "package/package.json": JSON.stringify({ name: "tiny", version: `${version}.0.0` }),
        "package/index.js": `module.exports = ${version}`,
      });
      world.tool("tar", ["czf", `tiny${version}.tgz`, "package"]);
    }
    const manifest = (version) =>
      JSON.stringify({
        dependencies: { tiny: `file:${world.path(`tiny${version}.tgz`)}` },
        scripts: { postinstall: 'echo "key:$KEY" >> "$HOME/installs"' },
      });
    const files = {
      "package.json": manifest(1),
      "scripts/s.mjs": 'import tiny from "tiny"; console.log(tiny, process.env.KEY.length)',
      ".env": "KEY=secret",
    };
    const server = await runner(world, files, { env: { NPM_CONFIG_OFFLINE: "true" } }, [flag, world.root]);
    const outputs = await Promise.all([server.run("scripts/s.mjs"), server.run("scripts/s.mjs")]);
    world.write({ "skills/a/package.json": manifest(2) });
    outputs.push(await server.run("scripts/s.mjs"));
    assert.deepEqual([outputs.map(({ stdout }) => stdout), world.read("home/installs")], [
      ["1 6\n", "1 6\n", "2 6\n"],
      "key:\nkey:\n",
    ]);
    if (flag === "--library") {
      assert.deepEqual(Object.keys(snapshot(world.path("skills/a"))).sort(), [
        ".env",
        "SKILL.md",
        "package.json",
        "scripts/",
        "scripts/s.mjs",
      ]);
    }
  }, isUnix && has("npm"));
}

test("secrets are stored exactly, privately, and out of git's reach", async (world) => {
  const server = await runner(world, {
    "s.sh": 'printf %s "$KEY" | od -An -tx1 | tr -d " \\n"',
    ".gitignore": "*.log",
  });
  world.commit("skills");
  const value = 'a#b "c" \\n ${X}\nline';
  assert.deepEqual(await server.call("skill_set_env", { name: "a", variables: { KEY: value, OTHER: "x" } }), {
    keys: ["KEY", "OTHER"],
  });
  assert.equal((await server.run("s.sh")).stdout, new TextEncoder().encode(value).toHex());
  assert.equal(Deno.statSync(world.path("skills/a/.env")).mode & 0o777, 0o600);
  assert.equal(world.git("skills", "status", "--porcelain"), "M a/.gitignore");

  assert.equal(
    (await world.ok(["env", "a", "TOKEN", "--remove", "OTHER"], { input: "from stdin\n" })).stdout,
    "KEY\nTOKEN\n",
  );
  assert.match(world.read("skills/a/.env"), /TOKEN='from stdin'\n$/);
  const typed = await world.cli(["env", "a", "TOKEN=hunter2"]);
  assert.deepEqual([typed.code, typed.stderr.includes("hunter2")], [2, false]);
  assert.deepEqual(await server.call("skill_set_env", { name: "a", clear: true }), { keys: [] });
  world.git("skills", "add", "-f", "a/.env");
  await server.refused("skill_set_env", { name: "a", variables: { KEY: "x" } }, /git rm --cached/);
}, isUnix);

test("a secret is masked in the ways that Python prints it", async (world) => {
  const code =
    "import os, json\nfrom urllib.parse import *\nv = os.environ['KEY']\nprint(json.dumps(v), repr(v), quote(v), quote_plus(v))";
  const server = await runner(world, { "s.py": code, ".env": "KEY=`pä ss/'w\"o!rd99`" });
  assert.equal((await server.run("s.py")).stdout.trim(), `"***" '***' *** ***`);
  assert.equal((await world.cli(["env", "a", "KEY", "--skills-dir", world.root])).code, 1);
  assert.match(world.read("skills/a/.env"), /rd99/);
}, python);

test("referenced files find their neighbours, and never another skill's", async (world) => {
  world.skill("skills/b");
  world.write({
    "skills/b/other.py": "",
    "skills/b/main.py": "",
    "skills/b/clashes.py": "import utils",
    "skills/b/utils.py": "",
  });
  const server = await runner(world, {
    "scripts/tool.py": "from helper import X",
    "scripts/helper.py": "X = 1",
    "main.py": "",
    "utils.py": "",
  });
  const request = (other) => ({
    code: "from scripts.tool import X; print(X)",
    skill_references: ["a:scripts/tool.py", other],
  });
  assert.equal((await server.call("skill_run_python", request("b:other.py"))).stdout.trim(), "1");
  await server.refused("skill_run_python", request("b:clashes.py"), /module named "utils"/);
}, python);

test("a protected skill's scripts see the user's files, and keep what they made", async (world) => {
  const server = await runner(world, { "s.sh": 'cat "$SKILL_DIR/mine.txt"; echo -n + >> made; cat made' }, {}, [
    "--library",
    world.root,
  ]);
  await server.call("skill_add_asset", { name: "a", path: "mine.txt", content: "mine" });
  assert.deepEqual([
    (await server.run("s.sh")).stdout,
    (await server.run("s.sh")).stdout,
    world.exists("skills/a/made"),
  ], ["mine+", "mine++", false]);
}, isUnix);

test("the copy of a protected skill follows changes that come in quick succession", async (world) => {
  const server = await runner(world, { "s.sh": "cat n" }, {}, ["--library", world.root]);
  await server.call("skill_add_asset", { name: "a", path: "mine.txt", content: "" });
  for (const n of "12345") {
    world.write({ "skills/a/n": n });
    assert.equal((await server.run("s.sh")).stdout, n);
  }
}, isUnix);
