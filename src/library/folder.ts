import type { Role } from "./layout.ts";
import type { Reading, Skill } from "./skill.ts";

/** A folder that the scan entered. */
export interface Folder {
  name: string;
  path: string;
  real: string;
  role: Role;
  depth: number;
  /** Reached through a link below the root. */
  linked: boolean;
  /** A root or a link, where the files can change. Git checkouts and built-in skills cannot. */
  isAnchor: boolean;
  children?: Map<string, Folder>;
  /** The names in a folder of a skill, to notice files that come and go. */
  listing?: string;
  file?: string;
  reading?: Reading;
  skill?: Skill;
  unreadable?: string;
}

/** What a scan asks of its library, and tells it. */
export interface TreeListener {
  roleOf(name: string, parent: Folder): Role | undefined;
  /** Whether the scan must stay out of this real path. */
  isOffLimits(real: string): boolean;
  read(dir: string, file: string, info: Deno.FileInfo, stamp: string): Reading;
  skillAdded(skill: Skill): void;
  skillRemoved(skill: Skill): void;
  folderAdded(folder: Folder): void;
  folderRemoved(folder: Folder): void;
  /** A folder's listing before and after; undefined where it had or has none. */
  filesChanged(path: string, before: string | undefined, after: string | undefined): void;
}
