import * as z from "zod/v4";
import { LIMITS } from "../shared/limits.ts";
import { defineTool, nameArgument, RUNS } from "./tool.ts";

export const timeoutArgument = z.number().positive().max(
  LIMITS.maxRunSeconds,
  `the limit is ${LIMITS.maxRunSeconds} seconds`,
)
  .optional().describe(`Seconds (default ${LIMITS.runSeconds}); raise it after timed_out`);

export const runScript = defineTool({
  name: "skill_run_script",
  toolset: "run",
  description:
    "Run a skill's script (Python, shell, JavaScript, TypeScript or an executable) with the skill's variables. " +
    "Dependencies from PEP 723 or package.json are installed first.",
  hints: RUNS,
  input: z.strictObject({
    name: nameArgument,
    script_path: z.string().describe("Path inside the skill"),
    args: z.array(z.string()).optional().describe("Arguments, passed as they are"),
    stdin: z.string().optional().describe("Text for standard input"),
    working_dir: z.string().optional().describe(
      "Folder inside the skill, or an absolute one inside a project (default the skill's)",
    ),
    timeout: timeoutArgument,
  }),
  run: async (request, { session, signal }) => (await import("../run/script.ts")).runScript(session, request, signal),
});
