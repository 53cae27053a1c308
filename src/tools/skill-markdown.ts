import type { SkillDetail } from "../library/detail.ts";

export function skillMarkdown(skill: SkillDetail): string {
  const facts = [
    `Directory: ${skill.directory}${skill.protected ? " (protected)" : ""}`,
    skill.files.length > 0 && `Files: ${skill.files.join(", ")}${skill.files_truncated ? ", …" : ""}`,
    skill.env_keys.length > 0 && `Variables: ${skill.env_keys.join(", ")}`,
    ...skill.warnings.map((warning) => `Warning: ${warning}`),
  ];
  const more = skill.truncated ? `\n\nTruncated: call again with offset ${skill.next_offset}` : "";
  return `# ${skill.name}\n\n${skill.description}\n\n${
    facts.filter(Boolean).map((fact) => `- ${fact}\n`).join("")
  }\n${skill.body}${more}`;
}
