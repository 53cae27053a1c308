import * as z from "zod/v4";
import { CHANGES, defineTool, nameArgument, storable } from "./tool.ts";

export const assetArguments = {
  path: z.string().describe("Path inside the skill"),
  content: storable.describe("File content"),
  encoding: z.enum(["text", "base64"]).optional().describe("Default text"),
};
export const overwriteArgument = z.boolean().optional().describe("Replace existing files");

export const addAsset = defineTool({
  name: "skill_add_asset",
  toolset: "author",
  description: "Add a file to a skill, such as a script or reference.",
  hints: CHANGES,
  input: z.strictObject({ name: nameArgument, ...assetArguments, overwrite: overwriteArgument }),
  async run({ name, overwrite = false, ...asset }, { session }) {
    const [added] = await session.use((library) => library.addAssets(name, [asset], overwrite));
    return added;
  },
});
