import * as z from "zod/v4";
import { LIMITS } from "../shared/limits.ts";
import { assetArguments, overwriteArgument } from "./add-asset.ts";
import { CHANGES, defineTool, nameArgument } from "./tool.ts";

export const addAssets = defineTool({
  name: "skill_add_assets",
  toolset: "author",
  description: "Add several files to a skill: all or none.",
  hints: CHANGES,
  input: z.strictObject({
    name: nameArgument,
    assets: z.array(z.strictObject(assetArguments)).min(1).max(
      LIMITS.bulkFiles,
      `the limit is ${LIMITS.bulkFiles} files`,
    ).describe("The files"),
    overwrite: overwriteArgument,
  }),
  async run({ name, assets, overwrite = false }, { session }) {
    const result = await session.use((library) => library.addAssets(name, assets, overwrite));
    return { result, total: result.length };
  },
});
