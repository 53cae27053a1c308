import * as z from "zod/v4";
import { skillMarkdown } from "./skill-markdown.ts";
import { defineTool, markdownArgument, nameArgument, projectRootsArgument, READS } from "./tool.ts";

export const getDetail = defineTool({
  name: "skill_get_detail",
  toolset: "use",
  description:
    "Load a skill: its instructions, notes, folder and file names. When a skill fits the task, load it first and " +
    "follow it. If truncated, call again with next_offset.",
  hints: READS,
  input: z.strictObject({
    name: nameArgument,
    include_notes: z.boolean().optional().describe("Append notes (default true)"),
    offset: z.int().min(0).optional().describe("next_offset of the last page"),
    project_roots: projectRootsArgument,
    markdown_output: markdownArgument,
  }),
  run: ({ name, include_notes, offset }, { session, budget }) =>
    session.use((library) => library.detail(name, { include_notes, offset }, budget)),
  markdown: skillMarkdown,
});
