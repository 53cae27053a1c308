import * as z from "zod/v4";
import { CHANGES, defineTool, nameArgument } from "./tool.ts";

export const restore = defineTool({
  name: "skill_restore",
  toolset: "author",
  description: "Undo the latest trash, edit or overwrite. What is there now goes to the trash.",
  hints: CHANGES,
  input: z.strictObject({
    name: nameArgument,
    path: z.string().optional().describe("Only this file"),
    trash_path: z.string().optional().describe("A version, from an earlier result"),
  }),
  run: (request, { session }) => session.use((library) => library.restore(request)),
});
