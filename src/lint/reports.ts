import { escapeControls } from "../shared/text.ts";
import { VERSION } from "../shared/version.ts";
import { type Finding, RULES } from "./rules.ts";

export function toSarif(findings: Finding[]): object {
  const names = Object.keys(RULES);
  const rules = Object.entries(RULES).map(([id, { summary, fix }]) => ({
    id,
    shortDescription: { text: summary },
    help: { text: fix },
  }));
  const results = findings.map(({ rule, severity, path, line, column, message, fix }) => ({
    ruleId: rule,
    ruleIndex: names.indexOf(rule),
    level: severity,
    // SARIF reads braces as placeholders and brackets as links.
    message: { text: `${message}. ${fix}.`.replace(/[{}]/g, "$&$&").replace(/[[\]]/g, "\\$&") },
    locations: [{
      physicalLocation: {
        artifactLocation: { uri: path.toWellFormed().split("/").map(encodeURIComponent).join("/") },
        region: { startLine: line, startColumn: column },
      },
    }],
  }));
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{
      tool: { driver: { name: "skillshelf", version: VERSION, rules } },
      columnKind: "unicodeCodePoints",
      results,
    }],
  };
}

/** One GitHub Actions workflow command. */
export function toAnnotation({ rule, severity, path, line, column, message, fix }: Finding): string {
  const data = (text: string): string => escapeControls(text.replace(/[%\r\n]/g, encodeURIComponent));
  const property = (text: string): string => data(text).replace(/[:,]/g, encodeURIComponent);
  return `::${severity} file=${property(path)},line=${line},col=${column},title=${rule}::${
    data(`${message}. ${fix}.`)
  }`;
}
