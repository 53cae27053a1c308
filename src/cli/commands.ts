import type { Command } from "./command.ts";

/** Each is loaded only when it runs. */
export const COMMANDS: Record<string, { summary: string; load(): Promise<{ default: Command }> }> = {
  serve: { summary: "Serve skills to an MCP client (the default)", load: () => import("./commands/serve.ts") },
  setup: { summary: "Add skillshelf to a client's configuration", load: () => import("./commands/setup.ts") },
  doctor: { summary: "Show what is served and why, and test the server", load: () => import("./commands/doctor.ts") },
  list: { summary: "List the skills", load: () => import("./commands/list.ts") },
  search: { summary: "Find skills for a task", load: () => import("./commands/search.ts") },
  show: { summary: "Print a skill's instructions and notes", load: () => import("./commands/show.ts") },
  assets: { summary: "List a skill's files", load: () => import("./commands/assets.ts") },
  read: { summary: "Print one of a skill's files", load: () => import("./commands/read.ts") },
  new: { summary: "Create a skill", load: () => import("./commands/new.ts") },
  edit: { summary: "Change a skill, keeping the previous version", load: () => import("./commands/edit.ts") },
  add: { summary: "Add a file to a skill", load: () => import("./commands/add.ts") },
  note: { summary: "Leave a note on a skill", load: () => import("./commands/note.ts") },
  trash: {
    summary: "Move a skill or file to the trash, list the trash, or empty it",
    load: () => import("./commands/trash.ts"),
  },
  restore: { summary: "Undo a trash, edit or overwrite", load: () => import("./commands/restore.ts") },
  env: { summary: "Set, remove or list a skill's secrets", load: () => import("./commands/env.ts") },
  run: { summary: "Run a skill's script", load: () => import("./commands/run.ts") },
  validate: { summary: "Check skills, in CI or by hand", load: () => import("./commands/validate.ts") },
  eval: { summary: "Test that queries find the right skills", load: () => import("./commands/eval.ts") },
  sync: { summary: "Fetch the git sources now", load: () => import("./commands/sync.ts") },
};
