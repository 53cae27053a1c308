import type { Context } from "../tools/tool.ts";
import { within } from "../shared/time.ts";

const INSTRUCTIONS_CHARS = 2_000;
/** Some clients give up on a server after ten seconds. A first scan that takes longer than this is not waited for. */
const SCAN_PATIENCE_MS = 4_000;

export interface Catalog {
  instructions: string;
  /** For the description of skill_get_detail. */
  forTool: string;
}

function guidance({ toolsets }: Context): string {
  const use =
    "A library of Agent Skills: expert instructions for specific tasks. Before you start a task, look for a " +
    "skill that fits, below or with skill_search_index. Load it with skill_get_detail and follow it; read its " +
    "files with skill_read_asset only as needed.";
  const notes = " When a skill was wrong or incomplete, record the fix with skill_store_note.";
  return (toolsets.includes("use") ? use : "A library of Agent Skills.") + (toolsets.includes("author") ? notes : "");
}

/** The catalog, made again only after the library has changed. */
export class CatalogCache {
  #current?: Promise<Catalog>;

  constructor(readonly context: Context, readonly bytes: number) {
    context.session.listeners.add(() => this.forget());
  }

  forget(): void {
    this.#current = undefined;
  }

  async get(): Promise<Catalog> {
    const intro = guidance(this.context);
    const sizes = [Math.min(this.bytes, INSTRUCTIONS_CHARS - intro.length - 2), this.bytes];
    const bare = { instructions: intro, forTool: "" };
    if (!this.context.toolsets.includes("use")) return bare;
    this.#current ??= this.context.session.use((library) => library.catalogs(sizes)).then(
      ([brief, forTool]) => ({ instructions: `${intro}\n\n${brief}`.trim(), forTool }),
      () => (this.forget(), bare),
    );
    return await within(SCAN_PATIENCE_MS, this.#current) ?? bare;
  }
}
