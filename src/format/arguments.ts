const PLACEHOLDER = /\$(?:ARGUMENTS(?:\[(\d+)\])?(?!\w)|(\d)(?![\d.,]?\d)|\{CLAUDE_SKILL_DIR\}|([A-Za-z_]\w*))/g;

/**
 * Fills in a slash command's placeholders as Claude Code does. One pass, so an argument is never taken as a placeholder.
 * A position that was not given stays as it is: `$1` is as often a price or a shell variable.
 */
export function fillArguments(body: string, given: string, names: string[], skillDir: string): string {
  const words = [...given.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map((match) => match[1] ?? match[2] ?? match[0]);
  let isPlaced = false;
  const filled = body.replace(PLACEHOLDER, (whole, index?: string, digit?: string, name?: string) => {
    if (whole === "${CLAUDE_SKILL_DIR}") return skillDir;
    if (name !== undefined && !names.includes(name)) return whole;
    if (digit !== undefined) return words[Number(digit)] ?? whole;
    isPlaced = true;
    return whole === "$ARGUMENTS" ? given : words[name === undefined ? Number(index) : names.indexOf(name)] ?? "";
  });
  return isPlaced || given === "" ? filled : `${filled.trimEnd()}\n\nARGUMENTS: ${given}\n`;
}
