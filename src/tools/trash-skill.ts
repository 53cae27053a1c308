import * as z from "zod/v4";
import { CHANGES, defineTool, nameArgument } from "./tool.ts";

export const trashSkill = defineTool({
  name: "skill_trash_user_skill",
  toolset: "author",
  description: "Move a whole skill to the trash. For a dry run, set force to false.",
  hints: CHANGES,
  input: z.strictObject({
    name: nameArgument,
    force: z.boolean().optional().describe("false is a dry run (default true)"),
  }),
  run: ({ name, force = true }, { session }) => session.use((library) => library.trashSkill(name, force)),
});
