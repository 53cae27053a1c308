import * as z from "zod/v4";
import { ADDS, defineTool, nameArgument, storable } from "./tool.ts";

export const storeNote = defineTool({
  name: "skill_store_note",
  toolset: "author",
  description: "Record what you learnt while using a skill. Later loads include it. Works on protected skills too.",
  hints: ADDS,
  input: z.strictObject({
    name: nameArgument,
    title: storable.max(1000).describe("Short title"),
    content: storable.refine((text) => !text.includes("\0"), "holds a NUL character").describe("Markdown text"),
  }),
  run: ({ name, title, content }, { session }) => session.use((library) => library.storeNote(name, title, content)),
});
