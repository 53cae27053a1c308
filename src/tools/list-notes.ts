import * as z from "zod/v4";
import { markdownList } from "./markdown.ts";
import { defineTool, markdownArgument, nameArgument, pageArguments, READS } from "./tool.ts";

export const listNotes = defineTool({
  name: "skill_list_notes",
  toolset: "inspect",
  description: "List a skill's notes, newest first.",
  hints: READS,
  input: z.strictObject({ name: nameArgument, ...pageArguments, markdown_output: markdownArgument }),
  run: ({ name, limit, cursor }, { session }) => session.use((library) => library.listNotes(name, { limit, cursor })),
  markdown: (page) =>
    markdownList("Notes", page, (row) => `**${row.title ?? "Untitled"}** (${row.path}) ${row.created_at ?? ""}`),
});
