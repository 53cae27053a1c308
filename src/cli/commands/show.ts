import { skillMarkdown } from "../../tools/skill-markdown.ts";
import { defineCommand, SOURCE_OPTIONS } from "../command.ts";
import { printContent } from "../terminal.ts";
import { runTool } from "../tool-command.ts";

export default defineCommand({
  usage: "NAME",
  options: { "no-notes": { type: "boolean", help: "Leave out the notes" }, ...SOURCE_OPTIONS },
  examples: ["show writing-skills", "show team/pdf/SKILL.md --json"],
  async run(invocation) {
    const load = async () => (await import("../../tools/get-detail.ts")).getDetail;

    const input = { name: invocation.args[0], include_notes: !invocation.flags["no-notes"] };
    await runTool(invocation, "read", load, input, (skill) => printContent(`${skillMarkdown(skill).trimEnd()}\n`));
  },
});
