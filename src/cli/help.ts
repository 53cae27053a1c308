import { type Command, COMMON_OPTIONS, type Options } from "./command.ts";
import { COMMANDS } from "./commands.ts";
import { style, table } from "./terminal.ts";

function section(title: string, lines: string[]): string {
  return [style.bold(title), ...lines.map((line) => `  ${line}`)].join("\n");
}

export function optionRows(options: Options): string[][] {
  return Object.entries(options).map(([name, { value, multiple, help }]) => [
    `--${name}${value ? ` ${value}` : ""}`,
    help + (multiple ? " (repeatable)" : ""),
  ]);
}

/** Without a name, the help of the whole program. */
export function helpText(name: string | undefined, command: Command): string {
  const commands = Object.entries(COMMANDS).map(([name, { summary }]) => [name, summary]);
  return [
    name ? COMMANDS[name].summary : "skillshelf gives any MCP client a library of Agent Skills",
    section("Usage", [`skillshelf ${name ? `${name} ${command.usage}`.trim() : "[COMMAND]"} [OPTIONS]`]),
    ...name ? [] : [section("Commands (each takes --help)", table(commands, Infinity))],
    section(
      name ? "Options" : "Options of serve",
      table(optionRows({ ...command.options, ...COMMON_OPTIONS }), Infinity),
    ),
    section(
      "Examples",
      command.examples.map((example) => example.includes("skillshelf ") ? example : `skillshelf ${example}`),
    ),
  ].join("\n\n");
}
