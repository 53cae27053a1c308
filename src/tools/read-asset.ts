import * as z from "zod/v4";
import { UsageError } from "../shared/errors.ts";
import { LIMITS } from "../shared/limits.ts";
import { defineTool, nameArgument, projectRootsArgument, READS } from "./tool.ts";

export const readAsset = defineTool({
  name: "skill_read_asset",
  toolset: "use",
  description: "Read a skill's file, as text, base64 or a picture. If truncated, call again with next_offset.",
  hints: READS,
  input: z.strictObject({
    name: nameArgument,
    path: z.string().optional().describe("Path inside the skill"),
    paths: z.array(z.string()).min(1).max(LIMITS.readPaths).optional().describe("Several paths, instead of path"),
    offset: z.int().min(0).optional().describe("Byte to start at"),
    max_bytes: z.int().min(1).optional().describe("Page size, up to 4 MiB"),
    project_roots: projectRootsArgument,
  }),
  async run({ name, path, paths, offset, max_bytes }, { session }) {
    if (path !== undefined && !paths) {
      return await session.use((library) => library.readAsset(name, path, { offset, max_bytes }));
    }
    if (!paths || path !== undefined || offset) {
      throw new UsageError("Give either path or paths; offset goes with path");
    }
    const result = await session.use((library) => library.readAssets(name, paths, max_bytes));
    return { result, total: result.length };
  },
});
