// Prompts let a person call a skill as a slash command.
import * as z from "zod/v4";
import { UsageError } from "../shared/errors.ts";
import type { Context } from "../tools/tool.ts";
import { type Handler, handler, pageParams } from "./handlers.ts";

const ANY_SKILL = "skill";
/** More would bury the client's own commands. */
const MAX_OWN_PROMPTS = 50;
const MAX_COMPLETIONS = 100;

export async function listPrompts({ session }: Context): Promise<object[]> {
  const { skills, total } = await session.use((library) => library.promptSkills("", MAX_OWN_PROMPTS));
  const input = (hint?: string): object => ({
    name: "arguments",
    description: hint ?? "What to apply the skill to",
    required: false,
  });
  const own = total > MAX_OWN_PROMPTS ? [] : skills.filter(({ name }) => name !== ANY_SKILL);
  return [
    {
      name: ANY_SKILL,
      description: "Use a skill by name",
      arguments: [{ name: "name", description: "The skill", required: true }, input()],
    },
    ...own.map(({ name, description, argumentHint }) => ({ name, description, arguments: [input(argumentHint)] })),
  ];
}

const strings = z.record(z.string(), z.string()).optional();
const getParams = z.object({ name: z.string(), arguments: strings });
const completeParams = z.object({
  ref: z.object({ type: z.string() }),
  argument: z.object({ name: z.string(), value: z.string() }),
  context: z.object({ arguments: strings }).optional(),
});

export function promptHandlers(context: Context): Handler[] {
  const { session } = context;
  const complete = async (
    { ref, argument, context }: z.output<typeof completeParams>,
  ): Promise<{ values: string[]; total: number }> => {
    if (ref.type === "ref/resource") {
      const skill = argument.name === "name" ? undefined : context?.arguments?.name ?? "";
      return await session.use((library) => library.completeResource(skill, argument.value));
    }
    if (argument.name !== "name") return { values: [], total: 0 };
    const { skills, total } = await session.use((library) => library.promptSkills(argument.value, MAX_COMPLETIONS));
    return { values: skills.map(({ name }) => name), total };
  };
  return [
    handler("prompts/list", pageParams, async () => ({ prompts: await listPrompts(context) })),
    handler("prompts/get", getParams, async ({ name, arguments: given = {} }) => {
      const skill = name === ANY_SKILL ? given.name : name;
      if (!skill) throw new UsageError("The skill prompt needs the argument name");
      const { description, text } = await session.use((library) => library.promptText(skill, given.arguments ?? ""));
      return { description, messages: [{ role: "user", content: { type: "text", text } }] };
    }),
    handler("completion/complete", completeParams, async (params) => {
      const { values, total } = await complete(params);
      return { completion: { values, total, hasMore: total > values.length } };
    }),
  ];
}
