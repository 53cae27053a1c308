import { Client } from "@modelcontextprotocol/client";
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import assert from "node:assert/strict";
import { COMMAND, eventually, skillText, test } from "../support/world.ts";

test("every file is a resource, byte for byte, with paging, completion and updates", async (world) => {
  const text = `\uFEFF${skillText("a").replaceAll("\n", "\r\n")}`;
  world.write({
    "skills/a/SKILL.md": text,
    "skills/a/x/y/what? #1.bin": new Uint8Array([0, 255]),
    "skills/a/.env": "K=1",
  });
  world.manySkills(600);
  const server = await world.connect();
  const { client } = server;
  const first = await client.listResources();
  const uris = [...first.resources, ...(await client.listResources({ cursor: first.nextCursor })).resources].map((
    { uri },
  ) => uri);
  assert.deepEqual([new Set(uris).size, uris[1]], [602, "skill://a/x/y/what%3F%20%231.bin"]);
  const [skillFile, binary] = await Promise.all(
    uris.slice(0, 2).map(async (uri) => (await client.readResource({ uri })).contents[0]),
  );
  assert.deepEqual([skillFile.text, skillFile.mimeType, binary.blob], [text, "text/markdown", "AP8="]);

  const ref = { type: "ref/resource", uri: (await client.listResourceTemplates()).resourceTemplates[0].uriTemplate };
  assert.equal((await client.complete({ ref, argument: { name: "name", value: "filler-59" } })).completion.total, 11);
  const paths = await client.complete({
    ref,
    argument: { name: "path", value: "x" },
    context: { arguments: { name: "a" } },
  });
  assert.deepEqual(paths.completion.values, ["x/y/what? #1.bin"]);
  await client.subscribeResource({ uri: uris[1] });
  world.write({ "skills/a/x/y/what? #1.bin": "changed" });
  await eventually(() => assert.ok(server.notifications.includes("notifications/resources/updated")));
  assert.deepEqual((await client.listPrompts()).prompts.map(({ name }) => name), ["skill"]);
});

test("the official client lists, reads and verifies exactly the skills that it can accept", async (world) => {
  const extra = {
    "fine-extras": "tags: [a, b]\nversion: 2\nmetadata:\n  k: 'v'\nnote: >-\n  folded\n  text",
    "bad-metadata": "metadata:\n  version: 1.0",
    "bad-anchor": "a: &x 1\nb: *x",
    "bad-quotes": 'a: "two\n  lines"',
    "bad-flow": "a: [x,\n  y]",
    "bad-indent": "a: |2\n    x",
    "bad-key": "1: x",
    "bad-number": "a: .inf",
    "bad-yaml": "a: b: c",
  };
  for (const [name, yaml] of Object.entries(extra)) {
    world.write({ [`skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: D.\n${yaml}\n---\n` });
  }
  world.skill("skills/bäd");
  world.write({
    "skills/one/SKILL.md": skillText("twin", "One."),
    "skills/two/SKILL.md": skillText("twin", "Two."),
    "skills/two/d/ü #.bin": new Uint8Array([255]),
  });
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({
      command: COMMAND[0],
      args: [...COMMAND.slice(1), "--library", world.root],
      env: world.env,
      stderr: "ignore",
    }),
  );
  world.cleanups.push(() => client.close());
  const extension = new SkillsClient(client);
  const { skills } = await extension.list();
  assert.deepEqual(skills.map(({ frontmatter }) => frontmatter.name), ["fine-extras", "twin", "twin"]);
  for (const skill of skills) {
    assert.deepEqual((await extension.get(skill.uri)).skill, skill);
    for (const { uri } of skill.resources) await extension.read(skill, uri);
  }
  const top = skills[2].uri.replace("/SKILL.md", "");
  assert.deepEqual((await extension.readDirectory(top)).resources.map(({ mimeType }) => mimeType), [
    "text/markdown",
    "inode/directory",
  ]);
  for (
    const call of [
      extension.get("skill://nope/SKILL.md"),
      extension.readDirectory(skills[2].uri),
      extension.readDirectory(`${top}/nope`),
    ].map((call) => call.catch((error) => error.code))
  ) {
    assert.equal(await call, -32602);
  }
});

test("people call a skill as a prompt, and only a prompt fills in arguments", async (world) => {
  world.write({
    "skills/review/SKILL.md":
      "---\nname: review\ndescription: Reviews.\nargument-hint: [file]\n---\nReview $ARGUMENTS now.",
    "skills/rules/SKILL.md": "---\nname: rules\ndescription: Background.\nuser-invocable: false\n---\n",
  });
  const server = await world.connect();
  const { client } = server;
  const { prompts } = await client.listPrompts();
  assert.deepEqual([prompts.map(({ name }) => name), prompts[1].arguments[0].description], [
    ["skill", "review"],
    "[file]",
  ]);
  for (
    const request of [{ name: "review", arguments: { arguments: "$& a.ts" } }, {
      name: "skill",
      arguments: { name: "review", arguments: "$& a.ts" },
    }]
  ) {
    assert.match((await client.getPrompt(request)).messages[0].content.text, /Review \$& a.ts now\.$/);
  }
  await assert.rejects(client.getPrompt({ name: "skill", arguments: { name: "rules" } }), /user-invocable/);
  assert.deepEqual(
    (await client.complete({ ref: { type: "ref/prompt", name: "skill" }, argument: { name: "name", value: "r" } }))
      .completion.values,
    ["review"],
  );
  assert.equal((await server.load("review")).body, "Review $ARGUMENTS now.");
});
