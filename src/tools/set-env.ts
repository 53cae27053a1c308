import { join } from "node:path";
import * as z from "zod/v4";
import { gitWouldCommit } from "../git/ignore.ts";
import { Refusal } from "../shared/errors.ts";
import { CHANGES, defineTool, nameArgument } from "./tool.ts";

export const setEnv = defineTool({
  name: "skill_set_env",
  toolset: "run",
  description: "Set or remove variables that a skill's scripts get, and list their names. Values are never shown. " +
    "For a real secret, ask the user to run `skillshelf env NAME KEY`.",
  hints: { ...CHANGES, idempotentHint: true },
  input: z.strictObject({
    name: nameArgument,
    variables: z.record(z.string(), z.string()).optional().describe("Values to set; others are kept"),
    remove: z.array(z.string()).optional().describe("Names to remove"),
    clear: z.boolean().optional().describe("Remove all first"),
  }),
  async run({ name, variables = {}, remove = [], clear }, { session }) {
    const sets = Object.keys(variables).length > 0;
    if (!sets && remove.length === 0 && !clear) return { keys: await session.use((library) => library.envKeys(name)) };
    const file = join(await session.use((library) => library.envFolder(name)), ".env");
    const state = sets ? await gitWouldCommit(file) : "outside";
    if (state === "tracked") {
      throw new Refusal(`git tracks ${file} and would commit the secret: first run git rm --cached on it`);
    }
    const needsIgnoring = state === "untracked" || state === "unknown";
    return { keys: await session.use((library) => library.setEnv(name, { variables, remove, clear }, needsIgnoring)) };
  },
});
