// Outside the worker: finishes a report with what only git can tell.
import { gitWouldCommit } from "../git/ignore.ts";
import { compareFindings } from "./findings.ts";
import type { Finding } from "./rules.ts";
import type { LintReport } from "./run.ts";

export interface Verdict {
  valid: boolean;
  findings: Finding[];
}

export async function verdictOf(report: Pick<LintReport, "findings" | "envFiles">, strict: boolean): Promise<Verdict> {
  const findings = [...report.findings];
  for (const { file, finding } of report.envFiles) {
    const state = await gitWouldCommit(file);
    if (state === "tracked" || state === "untracked") findings.push(finding);
    if (state !== "unknown") continue;
    findings.push({
      ...finding,
      severity: "warning",
      message: "This file is in a git work tree, and git could not be asked whether it is ignored",
      fix: "Run skillshelf validate in a terminal that has git",
    });
  }
  findings.sort(compareFindings);
  return { valid: findings.every(({ severity }) => !strict && severity !== "error"), findings };
}
