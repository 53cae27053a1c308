import { TEMPLATE_NAMES } from "../../format/templates.ts";
import { UsageError } from "../../shared/errors.ts";
import { defineCommand, SOURCE_OPTIONS } from "../command.ts";
import { readInputText } from "../input.ts";
import { plain, print } from "../terminal.ts";
import { runTool, showMessage } from "../tool-command.ts";
import { choice } from "../values.ts";

export default defineCommand({
  usage: "NAME",
  options: {
    "description": {
      type: "string",
      short: "d",
      value: "TEXT",
      help: "What it does and when to use it (asked for on a terminal)",
    },
    "template": { type: "string", value: "KIND", help: "basic (default), python, bash or nodejs" },
    "body-file": { type: "string", value: "FILE", help: "The instructions, or - for stdin" },
    "scope": { type: "string", value: "SCOPE", help: "user (default) or project" },
    ...SOURCE_OPTIONS,
  },
  examples: ['new release-notes --description "Drafts release notes from merged pull requests." --template python'],
  async run(invocation) {
    const { flags, args: [name] } = invocation;
    const description = flags.description ?? prompt("What does it do, and when should it be used?");
    if (!description) {
      throw new UsageError('A skill needs a description: add --description "what it does and when to use it"');
    }
    const input = {
      name,
      description,
      template: choice("--template", flags.template, TEMPLATE_NAMES),
      scope: choice("--scope", flags.scope, ["user", "project"] as const),
      body: flags["body-file"] && await readInputText(flags["body-file"]),
    };
    const load = async () => (await import("../../tools/create.ts")).create;
    await runTool(invocation, "write", load, input, ({ message, files, directory, warnings }) => {
      showMessage({ message, warnings });
      print(
        plain(`Next, write its ${["SKILL.md", ...files].join(", ")}, and check it: skillshelf validate ${directory}`),
      );
    });
  },
});
