import * as z from "zod/v4";
import { VERSION } from "../shared/version.ts";
import { defineTool, READS } from "./tool.ts";

export const serverInfo = defineTool({
  name: "skill_server_info",
  toolset: "inspect",
  description: "Show the version, roots, counts, toolsets and git sync state.",
  hints: READS,
  input: z.strictObject({}),
  async run(_, { session, git, transport, toolsets }) {
    const { roots, skills, skipped, shadowed, refresh } = await session.use((library) => library.status());
    return {
      name: "skillshelf",
      description: "Serves a library of Agent Skills",
      version: VERSION,
      transport,
      skills_dir: (roots.find((root) => root.exists) ?? roots[0])?.path ?? null,
      roots,
      projects: session.projects.paths,
      counts: { skills, skipped: skipped.length, shadowed: shadowed.length },
      toolsets,
      refresh,
      sync: git.states,
    };
  },
});
