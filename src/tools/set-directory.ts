import * as z from "zod/v4";
import { Refusal } from "../shared/errors.ts";
import { chooseProjects } from "./call.ts";
import { defineTool, READS } from "./tool.ts";

const NAMES_SHOWN = 50;

export const setDirectory = defineTool({
  name: "skill_set_directory",
  toolset: "inspect",
  description: "Serve a project's .agents/skills, .claude/skills and .skill from now on.",
  hints: READS,
  input: z.strictObject({ path: z.string().describe("Absolute path of the project") }),
  async run({ path }, context) {
    const { session } = context;
    if (!session.followsProjects && context.transport !== "http") {
      throw new Refusal("Cannot set a project: the server was started with named roots, and serves only those");
    }
    chooseProjects(context, [path], "skill_set_directory");
    const [status, list] = await session.use((library) =>
      Promise.all([library.status(), library.list({ limit: NAMES_SHOWN })])
    );
    const roots = status.roots.filter((root) => root.kind === "project");
    const own = roots.reduce((sum, root) => sum + root.skills, 0);
    const message = own > 0
      ? `Serving ${own} of the project's skills`
      : "The project has no skills in these folders yet";
    return {
      project: session.projects.paths[0],
      roots,
      count: status.skills,
      names: list.result.map((row) => row.name),
      message,
    };
  },
});
