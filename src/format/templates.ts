export const TEMPLATE_NAMES = ["basic", "python", "bash", "nodejs"] as const;
export type TemplateName = typeof TEMPLATE_NAMES[number];

interface Template {
  body(name: string): string;
  files: Record<string, string>;
}

function withScript(command: string, path: string, script: string, more: Record<string, string> = {}): Template {
  return {
    body: (name) =>
      `# ${name}\n\nRun [${path}](${path}) from this skill's folder:\n\n\`\`\`sh\n${command} ${path} NAME\n\`\`\`\n`,
    files: { [path]: script, ...more },
  };
}

const PYTHON = `#!/usr/bin/env python3
import sys


def main(args: list[str]) -> None:
    print(f"Hello, {args[0] if args else 'world'}")


if __name__ == "__main__":
    main(sys.argv[1:])
`;

const BASH = `#!/usr/bin/env bash
set -euo pipefail

printf 'Hello, %s\\n' "\${1:-world}"
`;

const NODE = `#!/usr/bin/env node
import { argv } from "node:process";

console.log(\`Hello, \${argv[2] ?? "world"}\`);
`;

export const TEMPLATES: Record<TemplateName, Template> = {
  basic: {
    body: (name) => `# ${name}\n\n## Steps\n\n1. Say what to do first.\n2. Say how to check the result.\n`,
    files: {},
  },
  python: withScript("python3", "scripts/main.py", PYTHON),
  bash: withScript("bash", "scripts/main.sh", BASH),
  nodejs: withScript("node", "scripts/main.js", NODE, {
    "package.json": '{\n  "private": true,\n  "type": "module"\n}\n',
  }),
};
