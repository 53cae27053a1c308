import { UsageError } from "../shared/errors.ts";
import { quote } from "../shared/text.ts";

export const TOOLSETS = ["use", "inspect", "author", "run"] as const;
export type Toolset = typeof TOOLSETS[number];

export interface ToolsetFlags {
  toolsets?: string;
  "read-only"?: boolean;
  "allow-run"?: boolean;
}

export function changesThings(toolset: Toolset): boolean {
  return toolset === "author" || toolset === "run";
}

export function chooseToolsets(flags: ToolsetFlags, isHttp: boolean): Toolset[] {
  const given = flags.toolsets?.split(",").map((name) => name.trim()) ??
    ["use", "inspect", ...isHttp ? [] : ["author"]];
  const unknown = given.find((name) => !TOOLSETS.includes(name as Toolset));
  if (unknown !== undefined) {
    throw new UsageError(`There is no toolset ${quote(unknown)}: choose from ${TOOLSETS.join(", ")}`);
  }
  if (given.includes("run") && !flags["allow-run"]) throw new UsageError("The run toolset needs --allow-run");
  const wanted = TOOLSETS.filter((toolset) => toolset === "run" ? flags["allow-run"] : given.includes(toolset));
  return wanted.filter((toolset) => !(flags["read-only"] && changesThings(toolset)));
}
