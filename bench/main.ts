// deno task bench [--library DIR] [--sizes 17,3158] [--only PART] [--peer NAME=COMMAND] [--validator NAME=COMMAND]
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { httpLoad, runs, validation } from "./comparisons.ts";
import { operations } from "./operations.ts";
import { reload } from "./reload.ts";
import { type Other, Setting } from "./setting.ts";
import { startup } from "./startup.ts";

// The last one changes the libraries.
const PARTS = { startup, reload, runs, validation, http: httpLoad, operations };

const { values } = parseArgs({
  options: {
    library: { type: "string" },
    sizes: { type: "string", default: "17,3158" },
    only: { type: "string", default: Object.keys(PARTS).join() },
    peer: { type: "string", multiple: true, default: [] },
    validator: { type: "string", multiple: true, default: [] },
  },
});

function other(given: string): Other {
  const [, name, command] = /^(?:([\w -]+)=)?(.*)$/.exec(given)!;
  return { name: name ?? command, command: command.split(" ") };
}

const wanted = values.only.split(",");
const unknown = wanted.find((part) => !(part in PARTS));
if (unknown) throw new Error(`There is no part ${unknown}: choose from ${Object.keys(PARTS).join(", ")}`);
const sizes = values.sizes.split(",").map(Number);
const setting = new Setting(
  sizes,
  values.library && resolve(values.library),
  values.peer.map(other),
  values.validator.map(other),
);
console.log(`Deno ${Deno.version.deno}, ${Deno.build.target}, ${navigator.hardwareConcurrency} cores`);
try {
  for (const [name, part] of Object.entries(PARTS)) if (wanted.includes(name)) await part(setting);
} finally {
  Deno.removeSync(setting.scratch, { recursive: true });
}
