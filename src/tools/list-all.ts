import * as z from "zod/v4";
import { markdownList } from "./markdown.ts";
import { defineTool, markdownArgument, pageArguments, projectRootsArgument, READS } from "./tool.ts";

export const listAll = defineTool({
  name: "skill_list_all",
  toolset: "use",
  description: "List all skills by name, in pages. To find one for a task, use skill_search_index.",
  hints: READS,
  input: z.strictObject({ ...pageArguments, project_roots: projectRootsArgument, markdown_output: markdownArgument }),
  async run({ limit, cursor, project_roots }, { session, git, budget }) {
    const list = await session.use((library) => library.list({ limit, cursor }, budget));
    const notices = git.states.filter(({ commit }) => !commit)
      .map(({ source, error }) => `${source} is not served yet: ${error ?? "its first sync is under way"}`);
    if (project_roots?.length && !session.followsProjects) {
      notices.push("Only named roots are served, so project_roots adds no skills");
    }
    return { ...list, notice: notices.join(". ") || undefined };
  },
  markdown: (list) =>
    [
      markdownList("Skills", list, (row) => `**${row.name}** (${row.path}): ${row.description}`),
      ...list.skipped
        ? [
          `Skipped ${list.skipped.count}:`,
          list.skipped.first.map(({ path, reason }) => `- ${path}: ${reason}`).join("\n"),
        ]
        : [],
      ...list.notice ? [list.notice] : [],
    ].join("\n\n"),
});
