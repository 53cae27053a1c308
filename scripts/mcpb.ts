// Lays out an MCPB bundle for Claude Desktop around one binary: mcpb.ts BINARY FOLDER. `mcpb pack FOLDER` zips it.
import { join } from "node:path";
import { VERSION } from "../src/shared/version.ts";
import { TOP } from "./deno.ts";

const [binary, folder] = Deno.args;
const platform = binary.includes("windows") ? "win32" : binary.includes("darwin") ? "darwin" : "linux";
const entry = `server/skillshelf${platform === "win32" ? ".exe" : ""}`;

const manifest = {
  manifest_version: "0.3",
  name: "skillshelf",
  version: VERSION,
  description: "A library of Agent Skills: search it, load from it, and write to it",
  author: { name: "The skillshelf authors" },
  license: "MIT",
  // The host adds .exe to the command itself.
  server: {
    type: "binary",
    entry_point: entry,
    mcp_config: {
      command: "${__dirname}/server/skillshelf",
      args: ["serve"],
      env: { MCP_SKILLS_DIR: "${user_config.skills}" },
    },
  },
  user_config: {
    skills: {
      type: "directory",
      title: "Skills folder",
      description: "Where your skills are, and where new ones go",
      default: "${HOME}/.agents/skills",
      required: true,
    },
  },
  compatibility: { platforms: [platform] },
};

Deno.mkdirSync(join(folder, "server"), { recursive: true });
Deno.copyFileSync(binary, join(folder, entry));
Deno.copyFileSync(join(TOP, "LICENSE"), join(folder, "LICENSE"));
if (Deno.build.os !== "windows") Deno.chmodSync(join(folder, entry), 0o755);
Deno.writeTextFileSync(join(folder, "manifest.json"), JSON.stringify(manifest, null, 2));
