import { dirname, resolve } from "node:path";
import { ownCommand } from "../../config/program.ts";
import { withoutCredentials } from "../../git/source.ts";
import { type Client, knownClients } from "../../setup/clients.ts";
import { editConfig, isSetUp, updateConfig } from "../../setup/config-file.ts";
import { lstatOf } from "../../shared/disk.ts";
import { Refusal, UsageError } from "../../shared/errors.ts";
import { defineCommand, SERVER_OPTIONS } from "../command.ts";
import { serverArgs } from "../server-args.ts";
import { plain, print, printContent, printError, printJson, table } from "../terminal.ts";
import { choice } from "../values.ts";

const ALIASES: Record<string, string> = {
  "vs-code": "vscode",
  "gemini-cli": "gemini",
  "qwen-code": "qwen",
  "kilo-code": "kilo",
  "roo-code": "roo",
  "devin": "windsurf",
};

function fileOf(client: Client, inProject: boolean): string | undefined {
  const files = inProject ? client.projectFiles.map((file) => resolve(file)) : client.userFiles;
  return files.find(lstatOf) ?? files[0];
}

async function listClients(clients: Record<string, Client>, inProject: boolean, asJson: boolean): Promise<void> {
  const rows = await Promise.all(
    Object.entries(clients).map(async ([name, client]) => {
      const [file, userFile] = [fileOf(client, inProject), fileOf(client, false)!];
      const found = [userFile, client.marker ?? dirname(userFile)].some(lstatOf);
      return { client: name, file, found, configured: !!file && await isSetUp(file, client) };
    }),
  );
  if (asJson) return printJson({ result: rows, total: rows.length });
  const { found = [], others = [] } = Object.groupBy(rows, (row) => row.found || row.configured ? "found" : "others");
  const lines = table(found.map((row) => [row.client, row.configured ? "set up" : "found", row.file ?? ""]), Infinity);
  print(
    [
      ...found.length > 0 ? lines : ["No client was found."],
      "",
      `Not found: ${others.map((row) => row.client).join(", ") || "none"}`,
    ].join("\n"),
  );
  print("To add skillshelf to any of them: skillshelf setup CLIENT");
}

export default defineCommand({
  usage: "[CLIENT]",
  options: {
    project: { type: "boolean", help: "Use the file of the project in this folder, not the user's" },
    print: { type: "boolean", help: "Print the entry and change nothing" },
    remove: { type: "boolean", help: "Remove the entry" },
    ...SERVER_OPTIONS,
  },
  examples: [
    "setup",
    "setup claude-code",
    "setup cursor --project --skills-dir ./skills --allow-run",
    "setup codex --remove",
  ],
  async run({ flags, args: [given], env, settings }) {
    const clients = knownClients(env);
    if (given === undefined) return await listClients(clients, flags.project === true, flags.json === true);
    const client = clients[choice("the client", ALIASES[given] ?? given, Object.keys(clients))!];
    const file = fileOf(client, flags.project === true);
    if (!file) throw new UsageError(`${client.title} has no project configuration: leave out --project`);
    if (flags.print && flags.remove) throw new UsageError("Give --print or --remove, not both");
    if (flags.git?.some((url) => withoutCredentials(url) !== url)) {
      throw new Refusal(
        "A configuration file is no place for the credentials in this URL: let git's credential helper hold them",
      );
    }
    // Checks the options as the server will, and warns of a library that is not there.
    settings();
    const command = [...ownCommand(), "serve", ...serverArgs(flags, env)];
    if (flags.print) {
      printError(`For ${plain(file)}:`);
      return printContent(await editConfig(file, "", client, command));
    }
    const change = await updateConfig(file, client, flags.remove ? undefined : command);
    if (flags.json) return printJson(change);
    if (!change.changed) {
      return print(plain(`${file} ${flags.remove ? "has no skillshelf entry" : "is already up to date"}`));
    }
    print(
      plain(
        `${
          flags.remove ? "Removed skillshelf from" : "Set up skillshelf in"
        } ${file}. Restart ${client.title} for it to take effect.`,
      ),
    );
    if (change.backup) print(plain(`The previous file is at ${change.backup}`));
  },
});
