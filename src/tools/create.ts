import * as z from "zod/v4";
import { TEMPLATE_NAMES } from "../format/templates.ts";
import { ADDS, defineTool, objectArgument, storable } from "./tool.ts";

export const create = defineTool({
  name: "skill_create",
  toolset: "author",
  description: "Create a skill. Never overwrites.",
  hints: ADDS,
  input: z.strictObject({
    name: z.string().describe("Lower-case words joined by hyphens"),
    description: storable.describe("What it does and when to use it"),
    body: storable.optional().describe("Markdown instructions"),
    license: storable.optional().describe("Licence name"),
    allowed_tools: z.array(storable).optional().describe("Pre-approved tools"),
    metadata: objectArgument.optional().describe("Extra string values"),
    template: z.enum(TEMPLATE_NAMES).optional()
      .describe("basic: SKILL.md only (default); python, bash, nodejs: adds a runnable scripts/main.py, .sh or .js"),
    scope: z.enum(["user", "project"]).optional().describe("Where it goes (default user)"),
  }),
  run: (request, { session }) => session.use((library) => library.create(request)),
});
