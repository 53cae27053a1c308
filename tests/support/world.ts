// A scratch machine for one test: its own home, roots and processes.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { sleep } from "../../src/shared/time.ts";

export const TOP = join(import.meta.dirname, "..", "..");

/** The program under test. SKILLSHELF_COMMAND, a JSON array or words, points the same suite at a bundle or a binary. */
const given = Deno.env.get("SKILLSHELF_COMMAND");
export const COMMAND = !given
  ? [Deno.execPath(), "run", "-A", "--quiet", "--config", join(TOP, "deno.json"), join(TOP, "main.ts")]
  : given.startsWith("[")
  ? JSON.parse(given)
  : given.split(" ");

const DENO_DIR = JSON.parse(spawnSync(Deno.execPath(), ["info", "--json"]).stdout).denoDir;

export const isUnix = Deno.build.os !== "windows";
export const has = (program, ...args) => spawnSync(program, args.length ? args : ["--version"]).status === 0;

export const canMount = has("unshare", "-Urm", "true");

/** The program in a mount namespace of its own, after a shell command that has `folder` as $0. */
export const withMounts = (
  script,
  folder,
) => ["unshare", "-Urm", "sh", "-c", `${script} && exec "$@"`, folder, ...COMMAND];

export function skillText(name, description = `Does ${name} things.`, body = `Steps of ${name}.\n`) {
  return `---\nname: ${name}\ndescription: ${description}\n---\n\n${body}`;
}

/** Waits until `check` stops throwing. The long limit is for busy machines: speed is the benchmark's business. */
export async function eventually(check, seconds = 20) {
  for (const end = Date.now() + seconds * 1000;; await sleep(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

/** Every file below a folder, with its mode and bytes. */
export function snapshot(folder, prefix = "") {
  return Object.fromEntries([...Deno.readDirSync(folder)].flatMap(({ name, isDirectory, isSymlink }) => {
    const path = join(folder, name);
    if (isSymlink) return [[prefix + name, `-> ${Deno.readLinkSync(path)}`]];
    const mode = Deno.statSync(path).mode & 0o777;
    if (isDirectory) return [[`${prefix}${name}/`, mode], ...Object.entries(snapshot(path, `${prefix}${name}/`))];
    return [[prefix + name, `${mode} ${Deno.readFileSync(path).toBase64()}`]];
  }));
}

export class Connection {
  notifications = [];
  stderr = "";

  constructor(client, transport) {
    this.client = client;
    this.transport = transport;
    client.fallbackNotificationHandler = ({ method }) => Promise.resolve(void this.notifications.push(method));
    transport.stderr?.on("data", (text) => this.stderr += text);
  }

  /** A path through the server's own mounts. */
  asSeen(path) {
    return `/proc/${this.transport.pid}/root${path}`;
  }

  raw(name, args = {}, options = undefined) {
    return this.client.callTool({ name, arguments: args }, undefined, options);
  }

  async call(name, args) {
    const { isError, content } = await this.raw(name, args);
    assert.ok(!isError, content[0].text);
    return JSON.parse(content[0].text);
  }

  /** Asserts that the call fails, and returns the message. */
  async refused(name, args, pattern = /./) {
    const { isError, content } = await this.raw(name, args);
    assert.ok(isError, `${name} ${JSON.stringify(args).slice(0, 200)} gave ${content[0].text.slice(0, 300)}`);
    assert.match(content[0].text, pattern);
    assert.doesNotMatch(content[0].text, /unexpectedly/);
    return content[0].text;
  }

  async all(name, args = {}) {
    const rows = [];
    for (let cursor;;) {
      const page = await this.call(name, { ...args, cursor });
      rows.push(...page.result);
      if (!(cursor = page.next_cursor)) return rows;
    }
  }

  async names(args) {
    return (await this.all("skill_list_all", args)).map((row) => row.name);
  }

  async search(query, more = {}) {
    return (await this.call("skill_search_index", { query, ...more })).result.map((row) => row.name);
  }

  load(name, more = {}) {
    return this.call("skill_get_detail", { name, ...more });
  }
}

export class World {
  // With a space and an accent, as people's folders have.
  dir = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "skill shélf-" }));
  root = join(this.dir, "skills");
  home = join(this.dir, "home");
  data = join(this.dir, "data");
  cleanups = [];
  env = {
    ...Object.fromEntries(
      ["PATH", "SYSTEMROOT", "PYENV_ROOT"].filter(Deno.env.has).map((name) => [name, Deno.env.get(name)]),
    ),
    HOME: this.home,
    USERPROFILE: this.home,
    SKILLSHELF_HOME: this.data,
    DENO_DIR,
    NO_COLOR: "1",
  };

  constructor() {
    Deno.mkdirSync(this.home);
  }

  path(...parts) {
    return join(this.dir, ...parts);
  }

  /** Path to text, bytes, `{base64}` or `{symlink}`. */
  write(files) {
    for (const [name, content] of Object.entries(files)) {
      const path = this.path(name);
      Deno.mkdirSync(dirname(path), { recursive: true });
      if (content.symlink) Deno.symlinkSync(content.symlink, path);
      else if (typeof content === "string") Deno.writeTextFileSync(path, content);
      else Deno.writeFileSync(path, content.base64 ? Uint8Array.fromBase64(content.base64) : content);
    }
  }

  /** `skills/pdf` gets a skill named pdf. */
  skill(folder, description, body) {
    this.write({ [`${folder}/SKILL.md`]: skillText(folder.split("/").at(-1), description, body) });
  }

  /** Enough skills for the caches on disk to be used. */
  manySkills(count = 200, root = "skills") {
    for (let index = 0; index < count; index++) {
      this.skill(`${root}/filler-${index}`, `Filler number ${index}, token${index}x.`);
    }
  }

  read(path) {
    return Deno.readTextFileSync(this.path(path));
  }

  exists(path) {
    try {
      return !!Deno.lstatSync(this.path(path));
    } catch {
      return false;
    }
  }

  async connect(args = ["--skills-dir", this.root], { env = {}, cwd = this.home, roots, command = COMMAND } = {}) {
    const transport = new StdioClientTransport({
      command: command[0],
      args: [...command.slice(1), ...args],
      env: { ...this.env, ...env },
      cwd,
      stderr: "pipe",
    });
    const client = new Client({ name: "test", version: "1" }, {
      capabilities: roots ? { roots: { listChanged: true } } : {},
    });
    if (roots) {
      client.setRequestHandler(
        ListRootsRequestSchema,
        () => ({ roots: roots.map((path) => ({ uri: pathToFileURL(path).href })) }),
      );
    }
    const connection = new Connection(client, transport);
    this.cleanups.push(() => client.close());
    await client.connect(transport);
    return connection;
  }

  spawn(args, { env = {}, cwd = this.home, command = COMMAND } = {}) {
    const child = spawn(command[0], [...command.slice(1), ...args], { env: { ...this.env, ...env }, cwd });
    const process = { child, chunks: [], stderr: "", exited: new Promise((resolve) => child.once("close", resolve)) };
    child.stdout.on("data", (chunk) => process.chunks.push(chunk));
    child.stderr.on("data", (text) => process.stderr += text);
    child.stdin.on("error", () => {});
    this.cleanups.push(() => (child.kill("SIGKILL"), process.exited));
    return process;
  }

  async cli(args, { input = "", ...options } = {}) {
    const process = this.spawn(args, options);
    process.child.stdin.end(input);
    const code = await process.exited;
    const bytes = await new Blob(process.chunks).bytes();
    const stdout = new TextDecoder().decode(bytes);
    return { code, bytes, stdout, stderr: process.stderr, json: () => JSON.parse(stdout) };
  }

  /** A command on the default root that must succeed. */
  async ok(args, options) {
    const result = await this.cli(["--skills-dir", this.root, ...args], options);
    assert.equal(result.code, 0, result.stderr);
    return result;
  }

  tool(program, args, cwd = this.dir) {
    const { status, stdout, stderr } = spawnSync(program, args, { cwd, env: this.env, encoding: "utf8" });
    assert.equal(status, 0, stderr);
    return stdout.trim();
  }

  git(folder, ...args) {
    return this.tool(
      "git",
      ["-c", "user.name=test", "-c", "user.email=test@example.invalid", ...args],
      this.path(folder),
    );
  }

  commit(folder, ...more) {
    if (!this.exists(`${folder}/.git`)) this.git(folder, "init", "-q", "-b", "main");
    this.git(folder, "add", "-A");
    this.git(folder, "commit", "-q", "-m", "change", ...more);
    return this.git(folder, "rev-parse", "HEAD");
  }
}

/** A test with a world of its own. When `needs` is false it is skipped visibly, but never in CI on Linux. */
export function test(name, run, needs = true) {
  const mustRun = Deno.env.has("SKILLSHELF_SKIP_NOTHING");
  Deno.test({ name, ignore: !needs && !mustRun, sanitizeOps: false, sanitizeResources: false }, async (context) => {
    const world = new World();
    try {
      await run(world, context);
    } finally {
      for (const cleanup of world.cleanups.reverse()) await cleanup();
      await eventually(() => Deno.removeSync(world.dir, { recursive: true }), 3);
    }
  });
}
