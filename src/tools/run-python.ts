import * as z from "zod/v4";
import { timeoutArgument } from "./run-script.ts";
import { defineTool, RUNS } from "./tool.ts";

export const runPython = defineTool({
  name: "skill_run_python",
  toolset: "run",
  description:
    "Run Python code that imports from skills. The reference calc:lib/u.py allows `import lib.u`, and brings " +
    "that file's PEP 723 dependencies and that skill's variables.",
  hints: RUNS,
  input: z.strictObject({
    code: z.string().describe("Python source; may have PEP 723 metadata"),
    skill_references: z.array(z.string()).max(50).optional().describe("Files to import, each as skill:path/file.py"),
    timeout: timeoutArgument,
  }),
  run: async (request, { session, signal }) => (await import("../run/python.ts")).runPython(session, request, signal),
});
