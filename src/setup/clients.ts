// Where each client keeps its MCP servers, and in what shape.
import { join } from "node:path";
import { type Environment, homeFolder, platformFolder } from "../config/folders.ts";
import { Refusal } from "../shared/errors.ts";

export interface Client {
  title: string;
  /** The first that exists is used, else the first. */
  userFiles: string[];
  projectFiles: string[];
  /** The keys that lead to the table of servers, given the file as it is. */
  table(config: Record<string, unknown>): string[];
  entry(command: string[]): Record<string, unknown>;
  /** A folder that shows that the client is installed, when it is not the file's own. */
  marker?: string;
}

const standard = {
  table: (): string[] => ["mcpServers"],
  entry: ([command, ...args]: string[]): Record<string, unknown> => ({ command, args }),
};

const openCode: Pick<Client, "table" | "entry"> = {
  // Version 2 nests the servers one level deeper.
  table(config) {
    const servers = (config.mcp as Record<string, Record<string, unknown>> | undefined)?.servers;
    return servers && typeof servers.type !== "string" ? ["mcp", "servers"] : ["mcp"];
  },
  entry: (command) => ({ type: "local", command }),
};

export function knownClients(env: Environment): Record<string, Client> {
  const [home, app] = [homeFolder(env), platformFolder("config", env)];
  if (!home || !app) throw new Refusal("Cannot find any client's configuration, because HOME is not set");
  const isWindows = Deno.build.os === "windows";
  const dotConfig = env.XDG_CONFIG_HOME || join(home, ".config");
  const appOnWindows = isWindows ? app : dotConfig;
  const storeApp = join(env.LOCALAPPDATA ?? home, "Packages", "Claude_pzs8sxrjxfjjc", "LocalCache", "Roaming");
  const client = (title: string, userFiles: string[], projectFiles: string[], shape: Partial<Client> = {}): Client => ({
    title,
    userFiles,
    projectFiles,
    ...standard,
    ...shape,
  });
  return {
    "claude-desktop": client(
      "Claude Desktop",
      [app, ...isWindows ? [storeApp] : []].map((base) => join(base, "Claude", "claude_desktop_config.json")),
      [],
    ),
    "claude-code": client("Claude Code", [join(env.CLAUDE_CONFIG_DIR || home, ".claude.json")], [".mcp.json"], {
      marker: join(home, ".claude"),
    }),
    "cursor": client("Cursor", [join(home, ".cursor", "mcp.json")], [".cursor/mcp.json"]),
    "vscode": client("VS Code", [join(app, "Code", "User", "mcp.json")], [".vscode/mcp.json"], {
      table: () => ["servers"],
      entry: (command) => ({ type: "stdio", ...standard.entry(command) }),
    }),
    "zed": client("Zed", [join(appOnWindows, isWindows ? "Zed" : "zed", "settings.json")], [".zed/settings.json"], {
      table: () => ["context_servers"],
    }),
    "codex": client("Codex", [join(env.CODEX_HOME || join(home, ".codex"), "config.toml")], [".codex/config.toml"], {
      table: () => ["mcp_servers"],
    }),
    "gemini": client("Gemini CLI", [join(home, ".gemini", "settings.json")], [".gemini/settings.json"]),
    "qwen": client("Qwen Code", [join(home, ".qwen", "settings.json")], [".qwen/settings.json"]),
    "kilo": client("Kilo Code", [join(dotConfig, "kilo", "kilo.jsonc")], [".kilo/kilo.jsonc"], openCode),
    "roo": client("Roo Code", [
      join(app, "Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json"),
    ], [".roo/mcp.json"]),
    "windsurf": client("Windsurf (Devin Desktop)", [
      join(appOnWindows, "devin", "mcp_config.json"),
      join(home, ".codeium/windsurf/mcp_config.json"),
    ], [".devin/mcp_config.json"]),
    "opencode": client(
      "OpenCode",
      ["opencode.json", "opencode.jsonc"].map((name) => join(dotConfig, "opencode", name)),
      ["opencode.json", "opencode.jsonc"],
      openCode,
    ),
  };
}
