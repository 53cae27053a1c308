// What the launcher tells the worker. Plain data.

export type RootKind = "named" | "project" | "user" | "library" | "git" | "builtin";

export interface Root {
  path: string;
  kind: RootKind;
  /** Why this folder is served, for people. */
  why: string;
  protected: boolean;
  /** Names the source across restarts and syncs. */
  source: string;
  /** Where a protected skill's notes, user assets and `.env` go: a folder for each skill's path, or for its name. */
  overlay?: { folder: string; by: "path" | "name" };
  /** Embedded files that are copied to `path`, because a child process cannot see them. */
  seed?: string;
}

export interface DataFolders {
  home: string;
  trash: string;
}

export interface LibraryConfig {
  roots: Root[];
  /** The root that takes a new skill, for each scope. */
  createIn: { user?: string; project?: string };
  /** Absent for the validator, which keeps nothing and only needs to know where the skills are. */
  data?: DataFolders;
  include: string[];
  exclude: string[];
  /** A command reads once; a server stays current by watching or polling. */
  refresh: "once" | "watch" | "poll";
  readOnly: boolean;
}
