import * as z from "zod/v4";
import { markdownList } from "./markdown.ts";
import { defineTool, markdownArgument, nameArgument, pageArguments, READS } from "./tool.ts";

export const listAssets = defineTool({
  name: "skill_list_assets",
  toolset: "inspect",
  description: "List a skill's files with size and type.",
  hints: READS,
  input: z.strictObject({ name: nameArgument, ...pageArguments, markdown_output: markdownArgument }),
  run: ({ name, limit, cursor }, { session, budget }) =>
    session.use((library) => library.listAssets(name, { limit, cursor }, budget)),
  markdown: (page) =>
    markdownList("Files", page, (row) => `${row.path} (${row.size} bytes, ${row.mime_type ?? "unknown type"})`),
});
