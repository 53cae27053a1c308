import * as z from "zod/v4";
import { paginate } from "../shared/paging.ts";
import { defineTool, pageArguments, READS } from "./tool.ts";

export const validate = defineTool({
  name: "skill_validate",
  toolset: "inspect",
  description: "Check skills against the spec, and for broken links, hidden text and credentials.",
  hints: READS,
  input: z.strictObject({
    name: z.string().optional().describe("Skill name or path; default all"),
    cursor: pageArguments.cursor,
  }),
  async run({ name, cursor }, { session }) {
    const report = await session.use((library) =>
      library.lintServed(name || undefined, { profile: "default", disabled: [], ignore: [] })
    );
    const { valid, findings } = await (await import("../lint/verdict.ts")).verdictOf(report, false);
    // Errors first, so that the first page says why a library is not valid.
    findings.sort((a, b) => Number(b.severity === "error") - Number(a.severity === "error"));
    const key = ({ path, line, column, rule }: typeof findings[number]): string => `${path}:${line}:${column}:${rule}`;
    const { result, total, next_cursor } = paginate(findings, { cursor }, key, ({ excerpt: _, ...finding }) => finding);
    return { valid, findings: result, total, next_cursor };
  },
});
