import { parseArgs } from "node:util";
import { resolveSettings, type Settings, type SourceFlags } from "../config/settings.ts";
import { isGranted } from "../config/projects.ts";
import { withoutCredentials } from "../git/source.ts";
import { errorCode, isExpected, messageOf, Refusal, UsageError } from "../shared/errors.ts";
import { statOf } from "../shared/disk.ts";
import { configureLog, log, LOG_LEVELS } from "../shared/log.ts";
import { didYouMean } from "../shared/nearest.ts";
import { escapeControls, quote } from "../shared/text.ts";
import { VERSION } from "../shared/version.ts";
import { type Command, COMMON_OPTIONS, type Invocation, SERVER_OPTIONS } from "./command.ts";
import { COMMANDS } from "./commands.ts";
import { print, printError, printJson } from "./terminal.ts";
import { choice } from "./values.ts";

/** The flags of tsoernes/skills-mcp that stand for commands. */
const COMMAND_FLAGS = new Map(
  Object.entries({ list: "list", detail: "show", search: "search", assets: "assets", read: "read", serve: "serve" }),
);

/** The command may come after options, as it does in a client's configuration. */
function splitCommand(args: string[]): { name?: string; rest: string[] } {
  const options = {
    ...COMMON_OPTIONS,
    ...SERVER_OPTIONS,
    "http": { type: "string" },
    "allow-host": { type: "string" },
    "max-bytes": { type: "string" },
  } as const;
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const token = tokens.find((token) =>
    token.kind === "positional" || (token.kind === "option" && COMMAND_FLAGS.has(token.name))
  );
  if (!token || token.kind === "option-terminator") return { rest: args };
  if (token.kind === "positional") return { name: token.value, rest: args.toSpliced(token.index, 1) };
  return {
    name: COMMAND_FLAGS.get(token.name),
    rest: args.toSpliced(token.index, 1, ...token.inlineValue ? [token.value] : []),
  };
}

function parse(command: Command, args: string[]): Pick<Invocation, "flags" | "args"> {
  const options = { ...command.options, ...COMMON_OPTIONS };
  try {
    const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
    return { flags: values as Invocation["flags"], args: positionals };
  } catch (error) {
    const unknown = errorCode(error) === "ERR_PARSE_ARGS_UNKNOWN_OPTION" && /'(.*?)'/.exec(messageOf(error))?.[1];
    if (!unknown) throw new UsageError(messageOf(error));
    if (unknown.slice(2) in SERVER_OPTIONS) {
      throw new UsageError(`${unknown} is an option of serve, setup and doctor, not of this command`);
    }
    const hint = didYouMean(unknown, Object.keys(options).map((name) => `--${name}`)) ||
      " Put -- before arguments that start with a dash.";
    throw new UsageError(`There is no option ${unknown}.${hint}`);
  }
}

function checkArgumentCount(name: string, { usage, tooManyArguments }: Command, count: number): void {
  const words = usage.split(" ").filter(Boolean);
  const required = words.filter((word) => !word.startsWith("["));
  if (count < required.length) {
    throw new UsageError(`${required[count].replace("…", "")} is missing: skillshelf ${name} ${usage}`);
  }
  if (count > words.length && !usage.includes("…")) {
    throw new UsageError(tooManyArguments ?? `Too many arguments: skillshelf ${name} ${usage}`.trim());
  }
}

async function dispatch(given: string[]): Promise<number | void> {
  const { name: named, rest } = splitCommand(given);
  if (named === "help") return await dispatch([...rest, "--help"]);
  const name = named ?? "serve";
  if (!Object.hasOwn(COMMANDS, name)) {
    throw new UsageError(
      `There is no command ${quote(name)}.${
        didYouMean(name, Object.keys(COMMANDS)) || ` There are: ${Object.keys(COMMANDS).join(", ")}`
      }`,
    );
  }
  const command = (await COMMANDS[name].load()).default;
  const { flags, args } = parse(command, rest);
  if (flags.version) return print(`skillshelf ${VERSION}`);
  if (flags.help) return print((await import("./help.ts")).helpText(named, command));
  checkArgumentCount(name, command, args.length);

  if (Deno.permissions.querySync({ name: "env" }).state !== "granted") {
    throw new Refusal("Deno may not read the environment: add --allow-env");
  }
  const env = Deno.env.toObject();
  const givenLevel = (flags["log-level"] as string | undefined)?.toLowerCase().replace(/^warn$/, "warning");
  const level = choice("--log-level", givenLevel, LOG_LEVELS) ?? (name === "serve" ? "info" : "warning");
  configureLog(level, undefined);
  const settings = (): Settings => {
    const resolved = resolveSettings(flags as SourceFlags, env);
    configureLog(level, isGranted("write", resolved.logFile) ? resolved.logFile : undefined);
    for (const path of resolved.libraries.filter((path) => isGranted("read", path) && !statOf(path))) {
      log("warning", `The library ${path} does not exist: check --library`);
    }
    return resolved;
  };
  return await command.run({ flags, args, env, settings });
}

/** Returns the exit status: 0 fine, 1 findings or failure, 2 wrong usage. */
export async function main(args: string[]): Promise<number> {
  try {
    return await dispatch(args) ?? 0;
  } catch (error) {
    const message = withoutCredentials(isExpected(error) ? messageOf(error) : (error as Error).stack ?? String(error));
    if (args.includes("--json")) printJson({ error: message });
    printError(`skillshelf: ${escapeControls(message)}${error instanceof UsageError ? "\nSee skillshelf --help" : ""}`);
    return error instanceof UsageError ? 2 : 1;
  }
}
