import * as z from "zod/v4";
import { CHANGES, defineTool, nameArgument } from "./tool.ts";

export const restore = defineTool({
  name: "skill_restore",
  toolset: "author",
  description:
    "Bring back the newest version that was trashed, edited or overwritten. What is there now goes to the trash. " +
    "To undo a note or a new file, trash it instead.",
  hints: CHANGES,
  input: z.strictObject({
    name: nameArgument,
    path: z.string().optional().describe("Only this file"),
    trash_path: z.string().optional().describe("A version, from an earlier result"),
  }),
  run: (request, { session }) => session.use((library) => library.restore(request)),
});
