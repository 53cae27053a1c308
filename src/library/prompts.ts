import { fillArguments } from "../format/arguments.ts";
import { bodyOf } from "../format/fences.ts";
import type { Header } from "../format/header.ts";
import { Refusal } from "../shared/errors.ts";
import { LIMITS } from "../shared/limits.ts";
import { quote, shorten } from "../shared/text.ts";
import type { SkillFolder } from "./guard.ts";
import type { Library } from "./library.ts";
import { notePaths, noteSections } from "./notes.ts";
import { readSkillText } from "./skill.ts";

export interface PromptSkill {
  name: string;
  description: string;
  argumentHint?: string;
}

/** The skills that a person may call, whose names hold `typed`; those that start with it come first. */
export function promptSkills(library: Library, typed: string, limit: number): { skills: PromptSkill[]; total: number } {
  const wanted = typed.toLowerCase();
  const [starting, holding]: Header[][] = [[], []];
  for (const { header } of library.current().preferred) {
    const at = header.modelOnly ? -1 : wanted === "" ? 0 : header.name.toLowerCase().indexOf(wanted);
    if (at >= 0) (at === 0 ? starting : holding).push(header);
  }
  const skills = [...starting.slice(0, limit), ...holding].slice(0, limit)
    .map(({ name, description, argumentHint }) => ({ name, description: shorten(description, 1024), argumentHint }));
  return { skills, total: starting.length + holding.length };
}

export function promptText(folder: SkillFolder, args: string): { description: string; text: string } {
  const { header, dir, file } = folder.skill;
  if (header.modelOnly) {
    throw new Refusal(`Skill ${quote(header.name)} is only for the model: it sets user-invocable to false`);
  }
  let text = `Follow the skill ${quote(header.name)}. Its files are in ${dir}\n\n`;
  text += fillArguments(bodyOf(readSkillText(file)), args, header.argumentNames ?? [], dir);
  for (const section of noteSections(folder, notePaths(folder))) {
    if (text.length + section.length > LIMITS.replyChars) {
      text += "\n(More notes: use skill_list_notes.)\n";
      break;
    }
    text += section;
  }
  return { description: header.description, text };
}
