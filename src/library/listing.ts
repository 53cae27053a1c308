import type { Mapping } from "../format/yaml.ts";
import { type Page, type PageRequest, paginate } from "../shared/paging.ts";
import { shorten } from "../shared/text.ts";
import type { Library } from "./library.ts";
import type { Skill, Skipped } from "./skill.ts";

export interface SkillRow {
  name: string;
  description: string;
  license: string | null;
  allowed_tools: string[] | null;
  metadata: Mapping | null;
  path: string;
  /** How the skill breaks the spec. */
  warnings?: string[];
  disable_model_invocation?: true;
}

export interface SkillList extends Page<SkillRow> {
  skipped?: { count: number; first: Skipped[] };
}

const MAX_FIELD_CHARS = 8_000;

export function skillKey(skill: Skill): string {
  return skill.path;
}

/** Fields far past the spec's sizes are cut, so that one skill cannot fill a reply. SKILL.md itself has them whole. */
export function skillRow({ header, path }: Skill): SkillRow {
  const isOversized = header.metadata && JSON.stringify(header.metadata).length > MAX_FIELD_CHARS;
  return {
    name: header.name,
    description: shorten(header.description, MAX_FIELD_CHARS),
    license: header.license ? shorten(header.license, 1_000) : null,
    allowed_tools: header.allowedTools?.slice(0, 100).map((tool) => shorten(tool, 200)) ?? null,
    metadata: isOversized ? { omitted: "too large to list: read SKILL.md" } : header.metadata ?? null,
    path,
    warnings: header.warnings,
    disable_model_invocation: header.userOnly,
  };
}

export function listSkills(library: Library, request: PageRequest, budget?: number): SkillList {
  const page = paginate(library.current().listed, request, skillKey, skillRow, budget);
  const { skipped } = library;
  return { ...page, skipped: skipped.length > 0 ? { count: skipped.length, first: skipped.slice(0, 5) } : undefined };
}

export interface LibraryStatus {
  roots: { path: string; kind: string; why: string; protected: boolean; exists: boolean; skills: number }[];
  skills: number;
  skipped: Skipped[];
  shadowed: { name: string; path: string; by: string }[];
  orphaned_overlays: string[];
  refresh: string;
}

export function libraryStatus(library: Library): LibraryStatus {
  const { listed, shadowed } = library.current();
  const byRoot = Map.groupBy(listed, (skill) => skill.root);
  return {
    roots: library.trees.map(({ root, top }) => ({
      path: root.path,
      kind: root.kind,
      why: root.why,
      protected: root.protected,
      exists: top !== undefined,
      skills: byRoot.get(root)?.length ?? 0,
    })),
    skills: listed.length,
    skipped: library.skipped,
    shadowed: shadowed.map(({ skill, by }) => ({ name: skill.header.name, path: skill.file, by: by.file })),
    orphaned_overlays: library.orphanedOverlays,
    refresh: library.refreshMode,
  };
}
