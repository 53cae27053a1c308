import * as z from "zod/v4";
import { CHANGES, defineTool, nameArgument } from "./tool.ts";

export const trashAsset = defineTool({
  name: "skill_trash_user_asset",
  toolset: "author",
  description: "Move a skill's file or note to the trash.",
  hints: CHANGES,
  input: z.strictObject({ name: nameArgument, path: z.string().describe("Path inside the skill") }),
  run: ({ name, path }, { session }) => session.use((library) => library.trashAsset(name, path)),
});
