import { defineCommand, SOURCE_OPTIONS } from "../command.ts";
import { clip, plain, print, printError, style, terminalWidth } from "../terminal.ts";
import { runTool } from "../tool-command.ts";
import { choice, number } from "../values.ts";

export default defineCommand({
  usage: "QUERY…",
  options: {
    mode: { type: "string", value: "MODE", help: "ranked (default), substring or regex" },
    limit: { type: "string", value: "N", help: "At most this many (default 10 when ranked)" },
    ...SOURCE_OPTIONS,
  },
  examples: ["search merge two pdfs", "search --mode regex 'pypdf|pdfplumber'"],
  async run(invocation) {
    const { flags, args } = invocation;
    const mode = choice("--mode", flags.mode, ["ranked", "substring", "regex"] as const);
    const load = async () => (await import("../../tools/search-index.ts")).searchIndex;
    await runTool(
      invocation,
      "read",
      load,
      { query: args.join(" "), mode, limit: number("--limit", flags.limit) },
      ({ result, total, notice }) => {
        for (const { name, path, score, snippet } of result) {
          print(
            `${style.bold(plain(name))}  ${style.dim(`${plain(path)}  ${score}`)}\n  ${
              clip(plain(snippet), terminalWidth() - 2)
            }`,
          );
        }
        printError(
          notice ?? `${result.length} of ${total} that match`,
        );
      },
    );
  },
});
