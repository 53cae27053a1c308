import assert from "node:assert/strict";
import { eventually, isUnix, skillText, test } from "../support/world.ts";

test("a long body comes in pages that join up, with notes only after it", async (world) => {
  const body = 'A "line" 🌱🌱\n'.repeat(9000);
  world.skill("skills/long", "Long.", body);
  world.write({
    "skills/long/notes/old.md": "Old note",
    "skills/long/_notes/20270101T000000+0000-a.md": '---\ntitle: "Say "hi""\n---\nNew note',
  });
  const server = await world.connect();
  let text = "";
  for (let offset = 0; offset !== undefined;) {
    const { content: [reply] } = await server.raw("skill_get_detail", { name: "long", offset });
    const page = JSON.parse(reply.text);
    assert.ok(reply.text.length <= 32_000 && page.body.isWellFormed());
    [text, offset] = [text + page.body, page.next_offset];
  }
  assert.ok(text.startsWith(body));
  assert.match(
    text.slice(body.length),
    /^\s+# Notes\s+## Note: _notes\/2027.*Say "hi".*New note.*## Note: notes\/old.md\s+Old note\n$/s,
  );
  assert.deepEqual((await server.all("skill_list_notes", { name: "long" })).map((note) => note.title), [
    'Say "hi"',
    null,
  ]);
});

test("lists page by size and by limit, and have a Markdown form", async (world) => {
  world.manySkills(400);
  const server = await world.connect();
  const first = await server.call("skill_list_all");
  assert.ok(first.total === 400 && first.result.length < 400);
  assert.equal(new Set(await server.names({ limit: 77 })).size, 400);
  for (
    const [tool, args] of Object.entries({
      skill_list_all: {},
      skill_get_detail: { name: "filler-1" },
      skill_search_index: { query: "token1x" },
    })
  ) {
    assert.match((await server.raw(tool, { ...args, markdown_output: true })).content[0].text, /^# .*filler-1/s);
  }
});

test("files come back exactly: text, binary, pictures, several at once, and in any letter case", async (world) => {
  const binary = Uint8Array.from({ length: 70_000 }, (_, index) => index < 100 ? 200 + index : 65);
  const png = Uint8Array.from([0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10, 0, 1]);
  const text = `\uFEFF${"漢字\r\n🌱".repeat(9000)}`;
  world.skill("skills/a");
  world.write({ "skills/a/b.bin": binary, "skills/a/p.png": png, "skills/a/Docs/T.md": text, "skills/a/empty": "" });
  const server = await world.connect();
  const pagesOf = async (path, max_bytes) => {
    const pages = [];
    for (let offset = 0; offset !== undefined; offset = pages.at(-1).next_offset) {
      pages.push(await server.call("skill_read_asset", { name: "a", path, offset, max_bytes }));
    }
    return pages;
  };
  assert.deepEqual(
    Uint8Array.from((await pagesOf("b.bin")).flatMap((page) => [...Uint8Array.fromBase64(page.data)])),
    binary,
  );
  for (const size of [undefined, 10_001]) {
    assert.equal((await pagesOf("docs\\t.md", size)).map((page) => page.data).join(""), text);
  }
  assert.deepEqual((await server.raw("skill_read_asset", { name: "a", path: "p.png" })).content[1], {
    type: "image",
    data: png.toBase64(),
    mimeType: "image/png",
  });
  const { result } = await server.call("skill_read_asset", { name: "a", paths: ["empty", "nope", "Docs/T.md"] });
  assert.deepEqual(result.map((page) => page.error ? "error" : page.truncated), [false, "error", true]);
  assert.deepEqual((await world.ok(["read", "a", "b.bin"])).bytes, binary);
});

test("a 100 MB file is read in pages without being loaded", async (world) => {
  world.skill("skills/a");
  world.write({ "skills/a/big.bin": "" });
  Deno.truncateSync(world.path("skills/a/big.bin"), 100e6);
  const server = await world.connect();
  const bytesRead = () => Number(/rchar: (\d+)/.exec(Deno.readTextFileSync(`/proc/${server.transport.pid}/io`))[1]);
  await server.names();
  const before = bytesRead();
  assert.equal(
    (await server.call("skill_read_asset", { name: "a", path: "big.bin", offset: 50e6, max_bytes: 1e9 })).next_offset,
    50e6 + (4 << 20),
  );
  assert.equal((await server.call("skill_read_asset", { name: "a", path: "big.bin", offset: 100e6 - 3 })).data, "AAAA");
  assert.ok(bytesRead() - before < 20e6);
}, Deno.build.os === "linux");

test("nothing leaves a skill, and no spelling or link reaches .env", async (world) => {
  world.skill("skills/pdf");
  world.skill("outside");
  world.write({
    "skills/pdf-secret/key": "LEAK",
    "outside/key": "LEAK",
    "skills/pdf/.env": "KEY=LEAK",
    "skills/pdf/.env.local": "LEAK",
    "skills/pdf/.env.example": "KEY=",
    "skills/pdf/.git/config": "LEAK",
    "skills/pdf/to-env": { symlink: ".env" },
    "skills/pdf/to-git": { symlink: ".git" },
    "skills/pdf/to-sibling": { symlink: "../pdf-secret/key" },
    "skills/pdf/docs/out": { symlink: "../../../outside" },
    "skills/pdf/notes/leak.md": { symlink: "../.env" },
    "skills/pdf/inside": { symlink: ".env.example" },
    "skills/env-skill/SKILL.md": { symlink: "../pdf/.env" },
  });
  Deno.linkSync(world.path("skills/pdf/.env"), world.path("skills/pdf/_hard"));
  world.tool("mkfifo", ["skills/pdf/pipe", "skills/pdf/notes/pipe.md", "skills/pdf-secret/SKILL.md"]);
  const server = await world.connect();
  const paths = [
    "../pdf-secret/key",
    "..\\pdf-secret\\key",
    world.path("outside/key"),
    "C:\\x",
    ".env",
    "./.ENV",
    ".env.local",
    "docs/../.env",
    ".git/config",
  ];
  for (const path of [...paths, "to-env", "TO-ENV", "to-git/config", "to-sibling", "docs/out/key", "_hard", "pipe"]) {
    assert.doesNotMatch(await server.refused("skill_read_asset", { name: "pdf", path }), /LEAK/);
    await assert.rejects(server.client.readResource({ uri: `skill://pdf/${encodeURIComponent(path)}` }), {
      code: -32602,
    });
  }
  for (const name of ["../outside", "../outside/SKILL.md", world.path("outside/SKILL.md"), "pdf-secret", "."]) {
    await server.refused("skill_get_detail", { name });
  }
  const skill = await server.load("pdf");
  assert.deepEqual(skill.env_keys, ["KEY"]);
  assert.deepEqual(skill.files, [".env.example", "inside"]);
  assert.doesNotMatch(
    JSON.stringify([skill, await server.call("skill_list_all"), await server.call("skill_validate")]),
    /LEAK/,
  );
  for (const mode of ["ranked", "substring"]) assert.deepEqual(await server.search("LEAK", { mode }), []);
}, isUnix);

test("a SKILL.md is served up to 2 MiB, in lower case too, and six folders deep", async (world) => {
  const sized = (name, size) => skillText(name).padEnd(size, "x");
  world.write({
    "skills/under/SKILL.md": sized("under", 2 << 20),
    "skills/over/SKILL.md": sized("over", (2 << 20) + 1),
    "skills/low/skill.md": skillText("low"),
  });
  world.skill("skills/1/2/3/4/5/deep");
  world.skill("skills/1/2/3/4/5/6/too-deep");
  world.skill("skills/low/skills/nested");
  const { result, skipped } = await (await world.connect()).call("skill_list_all");
  assert.deepEqual(result.map((row) => row.name), ["deep", "low", "nested", "under"]);
  assert.match(result[1].warnings[0], /skill.md/);
  assert.match(skipped.first[0].reason, /limit is 2 MiB/);
});

test("links that multiply or loop end the scan quickly", async (world) => {
  for (let from = 0; from < 30; from++) {
    world.skill(`store/d${from}/s${from}`);
    for (let to = 0; to < 30; to++) world.write({ [`store/d${from}/to${to}`]: { symlink: `../d${to}` } });
  }
  world.write({
    "skills/start": { symlink: "../store/d0" },
    "skills/self": { symlink: "self" },
    "skills/top": { symlink: "/" },
  });
  const server = await world.connect();
  assert.equal((await server.names()).length, 30);
  await eventually(async () => assert.equal((await server.call("skill_server_info")).refresh, "poll"));
}, isUnix);
