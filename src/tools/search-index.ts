import * as z from "zod/v4";
import { LIMITS } from "../shared/limits.ts";
import { markdownList } from "./markdown.ts";
import { defineTool, markdownArgument, pageArguments, projectRootsArgument, READS } from "./tool.ts";

export const queryArgument = z.string().max(
  LIMITS.queryChars,
  `is longer than the limit of ${LIMITS.queryChars} characters`,
)
  .regex(/\S/, "is empty");

export const searchIndex = defineTool({
  name: "skill_search_index",
  toolset: "use",
  description:
    "Find the skills that fit a task, best first. Search before you start work, then load one with skill_get_detail.",
  hints: READS,
  input: z.strictObject({
    query: queryArgument.describe("Keywords, a sentence or the whole task"),
    mode: z.enum(["ranked", "substring", "regex"]).optional().describe(
      "Default ranked; the others match exactly, in any case",
    ),
    ...pageArguments,
    project_roots: projectRootsArgument,
    markdown_output: markdownArgument,
  }),
  async run({ query, mode, limit, cursor }, { session, budget }) {
    const page = await session.use((library) => library.search({ query, mode, limit, cursor }, budget));
    return { ...page, notice: page.total === 0 ? "No skill matches: try other words, or list the skills" : undefined };
  },
  markdown: (page) =>
    markdownList("Matches", page, (row) => `**${row.name}** (${row.path}): ${row.description} — _${row.snippet}_`),
});
