export const KIB = 1024;
export const MIB = 1024 * KIB;

/** Every stated limit. The table in docs/configuration.md describes them to users. */
export const LIMITS = {
  skills: 100_000,
  scanDepth: 6,
  skillFileBytes: 2 * MIB,
  frontmatterBytes: 64 * KIB,
  yamlDepth: 32,
  yamlAliases: 100,
  replyChars: 32_000,
  readBytes: 4 * MIB,
  readPaths: 20,
  /** Stdio clients drop the connection at 10 MiB a message, and base64 adds a third. */
  resourceBytes: 6 * MIB,
  writeBytes: 4 * MIB,
  bulkFiles: 200,
  bulkBytes: 6 * MIB,
  messageBytes: 16 * MIB,
  envFileBytes: 256 * KIB,
  queryChars: 20_000,
  regexInstructions: 1_000,
  regexSeconds: 30,
  runSeconds: 30,
  maxRunSeconds: 600,
  installSeconds: 300,
  concurrentRuns: 4,
  streamEdgeChars: 8_000,
} as const;

export function formatBytes(bytes: number): string {
  if (bytes >= MIB) return `${Number((bytes / MIB).toFixed(1))} MiB`;
  return bytes >= KIB ? `${Number((bytes / KIB).toFixed(1))} KiB` : `${bytes} B`;
}
