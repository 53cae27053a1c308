import { toAnnotation, toSarif } from "../lint/reports.ts";
import type { Finding, LintOptions } from "../lint/rules.ts";
import type { LintReport } from "../lint/run.ts";
import type { Verdict } from "../lint/verdict.ts";
import { escapeControls, plural } from "../shared/text.ts";
import { plain, print, printContent, printJson, style, widthOf } from "./terminal.ts";

/** Shows what cannot be seen, since that may be the very finding. */
function reveal(text: string): string {
  if (/^[ -~]*$/.test(text)) return text;
  return escapeControls(text.replaceAll("\t", " "))
    .replace(/\p{Default_Ignorable_Code_Point}/gu, (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`);
}

function describe({ rule, severity, path, line, column, message, fix, excerpt }: Finding): string {
  const label = severity === "error" ? style.red("error") : style.yellow("warning");
  const lines = [
    `${style.bold(`${plain(path)}:${line}:${column}`)} ${label} ${plain(message)} ${style.dim(`[${rule}]`)}`,
  ];
  if (excerpt) {
    const lead = widthOf(reveal([...excerpt.text].slice(0, excerpt.column - 1).join("")));
    lines.push(`  | ${reveal(excerpt.text)}`, `  | ${" ".repeat(lead)}^`);
  }
  return [...lines, `  Fix: ${fix}`, ""].join("\n");
}

export function printReport(
  { valid, findings }: Verdict,
  report: LintReport,
  format: string,
  options: LintOptions,
): void {
  if (format === "sarif") return printJson(toSarif(findings));
  if (format === "json") {
    return printJson({
      valid,
      findings: findings.map(({ excerpt: _, ...finding }) => finding),
      fixed: options.fix && report.fixed,
    });
  }
  if (options.fix === "preview" && format === "text") {
    for (const { diff } of report.fixed) {
      printContent(`${diff}\n`);
    }
  }
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const counts = [plural(errors, "error"), plural(findings.length - errors, "warning")];
  if (options.fix) {
    counts.push(`${plural(report.fixed.length, "file")} ${options.fix === "write" ? "fixed" : "to fix"}`);
  }
  const summary = `Checked ${plural(report.skills, "skill")}: ${counts.join(", ")}`;
  print(
    [...findings.map(format === "github" ? toAnnotation : describe), (valid ? style.green : style.red)(summary)].join(
      "\n",
    ),
  );
}
