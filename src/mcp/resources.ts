// Resources, and the skills extension (SEP-2640) that builds on them.
import type { Context } from "../tools/tool.ts";
import { type Handler, handler, pageParams, uriParams } from "./handlers.ts";

export const SKILLS_EXTENSION = "io.modelcontextprotocol/skills";

/** Skills can change at any moment, and a library may be private. */
const CACHING = { resultType: "complete", ttlMs: 0, cacheScope: "private" };

const TEMPLATE = {
  uriTemplate: "skill://{name}/{+path}",
  name: "skill-file",
  description: "A file of a skill; its instructions are SKILL.md",
};

export function resourceHandlers({ session }: Context): Handler[] {
  return [
    handler("resources/list", pageParams, ({ cursor }) => session.use((library) => library.listResources(cursor))),
    handler("resources/templates/list", pageParams, () => ({ resourceTemplates: [TEMPLATE] })),
    handler(
      "resources/read",
      uriParams,
      async ({ uri }) => ({ contents: [await session.use((library) => library.readResource(uri))] }),
    ),
    handler("resources/directory/read", uriParams.extend(pageParams.shape), async ({ uri, cursor }) => ({
      ...await session.use((library) => library.readDirectory(uri, cursor)),
      ...CACHING,
    })),
    handler(
      "skills/list",
      pageParams,
      async ({ cursor }) => ({ ...await session.use((library) => library.listEntries(cursor)), ...CACHING }),
    ),
    handler(
      "skills/get",
      uriParams,
      async ({ uri }) => ({ skill: await session.use((library) => library.getEntry(uri)), ...CACHING }),
    ),
  ];
}
