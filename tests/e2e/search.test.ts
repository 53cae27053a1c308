import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { test } from "../support/world.ts";

const SKILLS = {
  "pdf-tools": ["Merges and splits PDF files.", "Call qpdf with two inputs."],
  "pdf-to-docx": ["Converts a PDF to a Word document."],
  "docx-to-pdf": ["Converts a Word document to PDF, docx to pdf, pdf to docx."],
  "native-code": ["Builds C++ programs."],
  "plain-c": ["Builds C programs for the net."],
  "managed-code": ["Builds .NET and C# programs."],
  "cluster-care": ["Debugs Kubernetes deployments.", "Restart the flibbertigibbet when it hangs."],
  "cv-writer": ["Writes a résumé.", "Straße, internationalization"],
  "Name-Case": ["Other."],
  "name-case-name-case": ["Name case."],
  "tidy-zh": ["整理园艺笔记并安排浇水"],
  "tidy-ja": ["データベースの移行を計画する"],
};

function stock(world) {
  for (const [name, [description, body]] of Object.entries(SKILLS)) world.skill(`skills/${name}`, description, body);
  world.write({
    "skills/tagged/SKILL.md":
      "---\nname: tagged\ndescription: Other.\nwhen_to_use: the boiler leaks\ntags: [plumbing]\n---\n",
  });
}

for (const fillers of [0, 200]) {
  test(`ranked search understands how people ask, beside ${fillers} other skills`, async (world) => {
    stock(world);
    world.manySkills(fillers);
    const server = await world.connect();
    const wanted = {
      "merge two pdfs": "pdf-tools",
      'I have been asked to help with merging the PDFs that we got.\n\n```json\n{"a": 1}\n```': "pdf-tools",
      "pdf-to-docx": "pdf-to-docx",
      "PDF to docx": "pdf-to-docx",
      "c++": "native-code",
      ".net": "managed-code",
      "c#": "managed-code",
      "kuber": "cluster-care",
      "kuberentes": "cluster-care",
      "flibbertigibet": "cluster-care",
      "resume": "cv-writer",
      "strasse": "cv-writer",
      "internationaliz": "cv-writer",
      "name-case": "Name-Case",
      "re\u0301sume\u0301": "cv-writer",
      "浇水": "tidy-zh",
      "水": "tidy-zh",
      "データベース移行": "tidy-ja",
      "leaking boiler": "tagged",
      "plumbing": "tagged",
      'qpdf AND "NOT* (near: ^': "pdf-tools",
    };
    for (const [query, name] of Object.entries(wanted)) assert.equal((await server.search(query))[0], name, query);
    assert.deepEqual(await server.search('"*()'), []);
    const { result: [hit] } = await server.call("skill_search_index", { query: "hanging" });
    assert.ok(hit.score > 0 && hit.snippet.includes("when it hangs"));
    await server.call("skill_store_note", { name: "cv-writer", title: "Fonts", content: "Avoid papyrus." });
    assert.deepEqual(await server.search("papyrus"), ["cv-writer"]);
  });
}

test("substring and regex are exact, and bounded", async (world) => {
  stock(world);
  world.skill("skills/slow", "Slow.", `${"a".repeat(100_000)}!`);
  const server = await world.connect();
  assert.deepEqual(await server.search("A WORD doc", { mode: "substring" }), ["docx-to-pdf", "pdf-to-docx"]);
  assert.deepEqual(await server.search("merge two", { mode: "substring" }), []);
  assert.deepEqual(await server.search("^pdf-t\\w+$", { mode: "regex" }), ["pdf-tools"]);
  assert.deepEqual(await server.search("^(a+)+$", { mode: "regex" }), []);
  await server.refused("skill_search_index", { query: "(", mode: "regex" }, /missing closing/);
  await server.refused("skill_search_index", { query: "a{999}b{999}", mode: "regex" }, /limit/);
  assert.equal((await server.search("qpdf ".repeat(4000)))[0], "pdf-tools");
  await server.refused("skill_search_index", { query: "x".repeat(20_001) }, /20000/);
});

test("servers share one index, and it follows changes made while none ran", async (world) => {
  world.manySkills(300);
  const servers = await Promise.all(
    [[], [], ["--exclude", "filler-1*"]].map((more) => world.connect(["--skills-dir", world.root, ...more])),
  );
  const [first, second, filtered] = await Promise.all(servers.map((server) => server.search("token15x")));
  assert.deepEqual([first, second], [["filler-15"], ["filler-15"]]);
  // To the third the word is a typo, although the shared index has it by now.
  for (const names of [filtered, await servers[2].search("token15x")]) {
    assert.ok(names.length > 0 && !names.includes("filler-15"));
  }
  for (const server of servers) await server.client.close();
  assert.equal(
    [...Deno.readDirSync(world.path("data/cache"))].filter(({ name }) => name.endsWith(".sqlite")).length,
    1,
  );
  world.skill("skills/filler-15", "Filler number 15, zebra15x.");
  Deno.removeSync(world.path("skills/filler-16"), { recursive: true });
  const next = await world.connect();
  assert.deepEqual([await next.search("zebra15x"), await next.search("token15x token16x", { mode: "substring" })], [[
    "filler-15",
  ], []]);
  assert.ok(!(await next.search("token16x")).includes("filler-16"));
});

test("a damaged or locked cache changes no answer", async (world) => {
  world.manySkills();
  const check = async () =>
    assert.equal((await world.ok(["search", "token7x", "--json"])).json().result[0].name, "filler-7");
  await check();
  const files = () => [...Deno.readDirSync(world.path("data/cache"))].map(({ name }) => world.path("data/cache", name));
  const damages = [
    (bytes) =>
      bytes[0] === 83
        ? bytes
        : new TextEncoder().encode(new TextDecoder().decode(bytes).replaceAll('"filler-7"', '"fuller-7"')),
    (bytes) => bytes.fill(7),
    (bytes) => bytes.fill(0, 200),
    (bytes) => bytes.subarray(0, bytes.length / 2),
    () => new TextEncoder().encode("[[1,2]]"),
  ];
  for (const damage of damages) {
    for (const file of files()) Deno.writeFileSync(file, damage(Deno.readFileSync(file)));
    await check();
  }
  const database = new DatabaseSync(files().find((file) => file.endsWith(".sqlite")));
  database.exec("BEGIN EXCLUSIVE");
  world.skill("skills/filler-7", "Changed, token7x.");
  await check();
  database.close();
});

test("eval scores queries, explains misses and can fail", async (world) => {
  stock(world);
  const cases = [["merge pdf files", "pdf-tools"], ["c++ programs", "plain-c"], ["anything", "gone"]];
  world.write({
    "q.jsonl": `\uFEFF${cases.map(([query, id]) => JSON.stringify({ query, relevant: [id] })).join("\r\n")}\r\n`,
    "bad.jsonl": "\n{}",
  });
  const { hit1, hit5, misses } = (await world.ok(["eval", world.path("q.jsonl"), "--json"])).json();
  assert.deepEqual([hit1, hit5, misses[0].above[0], misses[1].served], [1 / 3, 2 / 3, "native-code", false]);
  const failed = await world.cli(["--skills-dir", world.root, "eval", world.path("q.jsonl"), "--min-hit1", "0.5"]);
  assert.deepEqual([failed.code, /outranked by native-code[^]*Hit@1 0.333/.test(failed.stdout)], [1, true]);
  assert.match((await world.cli(["eval", world.path("bad.jsonl")])).stderr, /bad.jsonl:2/);
});
