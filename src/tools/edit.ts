import * as z from "zod/v4";
import { CHANGES, defineTool, nameArgument, objectArgument, storable } from "./tool.ts";

export const edit = defineTool({
  name: "skill_edit",
  toolset: "author",
  description: "Change a skill's fields or body, or one passage of any text file. skill_restore undoes it.",
  hints: CHANGES,
  input: z.strictObject({
    name: nameArgument,
    description: storable.optional().describe("New description"),
    body: storable.optional().describe("New whole body"),
    frontmatter: objectArgument.optional().describe("Fields to replace whole; null removes one"),
    path: z.string().optional().describe("File for old_text (default SKILL.md)"),
    old_text: z.string().optional().describe("Passage that occurs exactly once"),
    new_text: storable.optional().describe("Its replacement"),
  }),
  run: (request, { session }) => session.use((library) => library.edit(request)),
});
