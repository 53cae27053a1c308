import type { AssetPage } from "../../library/assets.ts";
import { Refusal } from "../../shared/errors.ts";
import { LIMITS } from "../../shared/limits.ts";
import { defineCommand, SOURCE_OPTIONS } from "../command.ts";
import { withContext } from "../context.ts";
import { printBytes, printContent, printError, printJson } from "../terminal.ts";
import { number } from "../values.ts";

export default defineCommand({
  usage: "NAME PATH",
  options: {
    "offset": { type: "string", value: "N", help: "The byte to start at" },
    "max-bytes": {
      type: "string",
      value: "N",
      help: "Print one page of this size (default the whole file; with --json 4 MiB)",
    },
    ...SOURCE_OPTIONS,
  },
  examples: ["read csv-profile references/reading-the-report.md", "skillshelf read brand assets/logo.png > logo.png"],
  run: (invocation) =>
    withContext(invocation, "read", async (context) => {
      const { flags, args: [name, path] } = invocation;
      const [{ callTool }, { readAsset }] = await Promise.all([
        import("../../tools/call.ts"),
        import("../../tools/read-asset.ts"),
      ]);
      const pageBytes = number("--max-bytes", flags["max-bytes"]);
      for (let offset: number | undefined = number("--offset", flags.offset) ?? 0; offset !== undefined;) {
        const page = await callTool(
          readAsset,
          { name, path, offset, max_bytes: pageBytes ?? LIMITS.readBytes },
          context,
        ) as AssetPage;
        if (flags.json) return printJson(page);
        if (page.encoding === "text") printContent(page.data);
        else if (Deno.stdout.isTerminal()) throw new Refusal(`${page.path} is binary: redirect the output to a file`);
        else printBytes(Uint8Array.fromBase64(page.data));
        offset = page.next_offset;
        if (pageBytes && offset) return printError(`\nThere is more: go on with --offset ${offset}`);
      }
    }),
});
