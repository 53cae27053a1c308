import assert from "node:assert/strict";
import { isUnix, skillText, snapshot, test } from "../support/world.ts";

// Assembled, so that secret scanners leave this file alone.
const TOKEN = ["ghp", "Zk3vQ8mB1xT7rL5nW2yH9cJ4dF6gS0aEuPoI"].join("_");

async function validate(world, ...args) {
  const result = await world.cli(["validate", "--json", ...args], { cwd: world.dir });
  const { valid, findings } = result.json();
  assert.equal(result.code, valid ? 0 : 1);
  return {
    valid,
    findings,
    places: findings.map(({ path, line, column, rule }) => `${path}:${line}:${column} ${rule}`),
  };
}

test("planted faults are each found at their place, and no secret is echoed", async (world) => {
  world.write({
    "s/a/SKILL.md":
      "---\nname: a\ndescription: Fixes bug #12 fast\nlicence: MIT\nmetadata:\n  v: 1.0\nuser-invocable: maybe\n---\n🌱 \u202eevil [x](Docs/r.md) [y](../b/SKILL.md)\n",
    "s/a/docs/r.md": `| a |\n| - |\n| [gone](gone.md?${TOKEN}) |\n\n[ref]: lost.png\n\nzero\u200bwidth \u{e0041}`,
    "s/a/scripts/x.py": `# /// script\n# dependencies = [oops]\n# ///\ntoken = "${TOKEN}"`,
    "s/a/.env": "K=1",
    "s/b/SKILL.md": skillText("a", "Twin.", "line\n".repeat(501)),
    "s/Bad_Name/SKILL.md": `---\nname: Bad_Name\ndescription: d\ncompatibility: ""\n---\n`,
    "s/c/SKILL.md": "# No frontmatter",
  });
  world.git("s", "init", "-q");
  assert.deepEqual((await validate(world)).places, [
    "s/Bad_Name/SKILL.md:2:1 name-format",
    "s/Bad_Name/SKILL.md:4:1 field-length",
    "s/a/.env:1:1 env-committed",
    "s/a/SKILL.md:3:24 description-cut",
    "s/a/SKILL.md:4:1 misspelt-key",
    "s/a/SKILL.md:6:3 metadata-type",
    "s/a/SKILL.md:7:1 host-value",
    "s/a/SKILL.md:9:3 hidden-text",
    "s/a/SKILL.md:9:13 broken-link",
    "s/a/SKILL.md:9:28 escaping-link",
    "s/a/docs/r.md:3:10 broken-link",
    "s/a/docs/r.md:3:18 credential",
    "s/a/docs/r.md:5:8 broken-link",
    "s/a/docs/r.md:7:5 invisible-character",
    "s/a/docs/r.md:7:12 hidden-text",
    "s/a/scripts/x.py:2:1 script-metadata",
    "s/a/scripts/x.py:4:10 credential",
    "s/b/SKILL.md:2:1 duplicate-name",
    "s/b/SKILL.md:2:1 name-folder",
    "s/b/SKILL.md:5:1 body-size",
    "s/c/SKILL.md:1:1 frontmatter",
  ]);
  for (const format of ["text", "json", "sarif", "github"]) {
    const { stdout } = await world.cli(["validate", "--format", format, world.dir]);
    assert.ok(
      stdout.includes("credential") && !stdout.includes(TOKEN.slice(4, 14)) && !stdout.includes("\u202e"),
      format,
    );
  }
  const server = await world.connect(["--library", world.path("s")]);
  assert.deepEqual((await server.call("skill_validate", { name: "c" })).findings.map(({ rule }) => rule), [
    "frontmatter",
  ]);
});

test("valid skills pass, whatever they resemble", async (world) => {
  const body = [
    "`[a](gone.md)` and handlers[0](event.data) in <code>x</code> \\[b](gone.md) <!-- [c](gone.md) -->".replace(
      "handlers[0](event.data)",
      "`handlers[0](event.data)`",
    ),
    "```md\n[d](gone.md)\n[e]: gone.md\n```\n\n    [f](gone.md)\n\n[^1]: see.this",
    "[g](https://example.com/x) [h](#top) [i](<my docs/é.md#part>) [j](my%20docs/) [k](url) [l]({baseDir}/x.md)",
    "👩‍👩‍👧 ❤️ 1️⃣ 🏳️‍🌈 🏴󠁧󠁢󠁳󠁣󠁴󠁿 می‌خواهم क्‍ष",
    `AKIAIOSFODNN7EXAMPLE ghp_${"x".repeat(36)} sk-learn -----BEGIN PRIVATE KEY-----\n...`,
  ].join("\n\n");
  world.skill("s/café", "🌱".repeat(1024), body);
  world.write({
    ["s/café/my docs/é.md".normalize("NFC").replace("é.md", "e\u0301.md")]: "[up](../SKILL.md)",
    "s/café/.env": "K=1",
    "s/.gitignore": ".env",
  });
  world.write({
    "s/host/SKILL.md":
      "---\r\nname: host\r\ndescription: Done. # note\r\nargument-hint: [file]\r\ndisable-model-invocation: true\r\n---\r\n",
  });
  world.git("s", "init", "-q");
  assert.deepEqual((await validate(world, "--strict")).places, []);
});

test("profiles, flags and paths choose what is checked", async (world) => {
  world.write({
    "s/claude-x/SKILL.md": "---\nname: claude-x\ndescription: a <b>\nmodel: fast\nversion: 1\n---\n",
    "s/claude-x/scripts/x.sh": "",
    "empty/x": "",
  });
  const rules = async (...args) =>
    (({ valid, findings }) => [valid, ...findings.map(({ rule }) => rule)].join())(await validate(world, ...args));
  const outcomes = {
    "": "true,unknown-key",
    "--strict": "false,unknown-key",
    "--strict --disable unknown-key": "true",
    "--profile spec": "false,host-key,unknown-key",
    "--profile claude-upload": "false,upload-name,upload-description,host-key,unknown-key",
    "s/claude-x/scripts/x.sh s/claude-x/SKILL.md s": "true,unknown-key",
    "s/claude-x/scripts": "true,unknown-key",
    "empty": "false,no-skills",
    "empty/x": "false,no-skills",
    "s nowhere": "false,no-skills,unknown-key",
    "--ignore claude-x": "false,no-skills",
  };
  for (const [args, outcome] of Object.entries(outcomes)) {
    assert.equal(await rules(...args.split(" ").filter(Boolean)), outcome, args);
  }
  assert.equal((await world.cli(["validate", "--disable", "nonsense"])).code, 2);
});

test("annotations and SARIF keep hostile text as text", async (world) => {
  world.write({ "a,b:%\n::error::x/SKILL.md": '---\nname: "50%\\n::stop::"\ndescription: d\n---\n' });
  const lines = (await world.cli(["validate", "--format", "github"], { cwd: world.dir })).stdout.trim().split("\n");
  assert.equal(lines.length, 3);
  assert.match(
    lines[0],
    /^::error file=a%2Cb%3A%25%0A%3A%3Aerror%3A%3Ax\/SKILL.md,line=2,col=1,title=name-folder::The name "50%25/,
  );
  const { version, runs: [{ tool, results: [result] }] } =
    (await world.cli(["validate", "--format", "sarif"], { cwd: world.dir })).json();
  assert.deepEqual([version, tool.driver.rules[result.ruleIndex].id], ["2.1.0", result.ruleId]);
  assert.equal(
    decodeURIComponent(result.locations[0].physicalLocation.artifactLocation.uri),
    "a,b:%\n::error::x/SKILL.md",
  );
}, isUnix);

test("--fix repairs only what is plain, changes no other byte, and is done after one run", async (world) => {
  const crlf = (text) => text.replaceAll("\n", "\r\n");
  const before = crlf(
    '---\n# top\ndescription: Use for: "x" #1\nallowed-tools:\n  - Read # why\n  - Bash(ls *)\nmetadata: {v: 1.10, ok: true,  s: x}  # note\n---\nBody: a\n',
  );
  const after = crlf(
    '---\n# top\nname: a\ndescription: "Use for: \\"x\\" #1"\nallowed-tools: Read Bash(ls *)\n# why\nmetadata: {v: "1.10", ok: "true",  s: x}  # note\n---\nBody: a\n',
  );
  const unclear = "---\nname: b\ndescription: d\ntags: [x, y\n---\n";
  world.write({ "s/a/SKILL.md": before, "s/b/SKILL.md": unclear });
  Deno.chmodSync(world.path("s/a/SKILL.md"), 0o640);
  assert.match((await world.cli(["validate", "--fix", "--dry-run", world.dir])).stdout, /^\+name: a/m);
  assert.equal(world.read("s/a/SKILL.md"), before);
  assert.deepEqual(
    (await validate(world, "--fix")).findings.filter(({ severity }) => severity === "error").map(({ path }) => path),
    ["s/b/SKILL.md"],
  );
  assert.deepEqual([snapshot(world.path("s/a"))["SKILL.md"], world.read("s/b/SKILL.md")], [
    `${0o640} ${btoa(after)}`,
    unclear,
  ]);
  assert.match((await world.cli(["validate", "--fix", world.dir])).stdout, /0 files fixed/);
}, isUnix);

test("--fix never folds one field into another, and keeps comments", async (world) => {
  const files = {
    "description: Deploys.\ndisable-model-invocation:true": "description: Deploys.\ndisable-model-invocation: true",
    "description: Use for: x.  # why\nallowed-tools:\n  - Read # don't add more":
      'description: "Use for: x."  # why\nallowed-tools: Read\n# don\'t add more',
    "description: a: b\nmetadata:\n  code: |\n    x\n    \ty":
      'description: "a: b"\nmetadata:\n  code: |\n    x\n    \ty',
    "description: d\nlicense: MIT\n  allowed-tools: Read": undefined,
    "description: d\n<<<<<<< HEAD\nlicense: MIT\n=======\n>>>>>>> main": undefined,
    "description: d\nallowed-tools: - Read\n  - Grep": undefined,
  };
  const text = (yaml, index) => `---\nname: s${index}\n${yaml}\n---\n`;
  Object.keys(files).forEach((yaml, index) => world.write({ [`s${index}/SKILL.md`]: text(yaml, index) }));
  await validate(world, "--fix");
  Object.entries(files).forEach(([yaml, fixed], index) =>
    assert.equal(world.read(`s${index}/SKILL.md`), text(fixed ?? yaml, index))
  );
});

test("a repository that is itself a skill is checked whole, and a key's secret half is not shown", async (world) => {
  world.skill("examples/repo");
  world.write({
    "examples/repo/.claude/skills/bad/SKILL.md": "junk",
    "examples/repo/k.csv": `${["AKIA", "Q8ZR4LM2VT7NP1KC"].join("")},q8Zr4Lm2/Vt7Np1Kc9Xw3Hs6`,
    "examples/repo/k.json": `"a\\n${TOKEN}"`,
  });
  const { stdout } = await world.cli(["validate", "--ignore", "examples"], { cwd: world.path("examples/repo") });
  assert.match(stdout, /Checked 2 skills: 3 errors/);
  assert.doesNotMatch(stdout, /Vt7Np/);
});

test("a private key is reported, and none of it is shown", async (world) => {
  const key = `-----BEGIN RSA ${"PRIVATE"} KEY-----\\nMIIEowIBAAKCAQEA7bq98s3k\\nq8Zr4Lm2Vt7Np1Kc9Xw3Hs6Bd`;
  world.skill("a");
  world.write({ "a/key.json": `"${key}"`, "a/key.pem": `${key.replaceAll("\\n", "\n")}\u200b` });
  const { stdout } = await world.cli(["validate", world.dir]);
  assert.match(stdout, /2 errors, 1 warning/);
  assert.doesNotMatch(stdout, /MIIEow|q8Zr4/);
});
