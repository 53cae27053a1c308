// Everything that the worker can be asked. Each feature is loaded on its first use, to keep start-up short.
import type { EnvChange } from "../format/dotenv.ts";
import { type AssetRequest, listAssets, readAsset, readAssets } from "../library/assets.ts";
import { catalogs } from "../library/catalog.ts";
import { type DetailRequest, skillDetail } from "../library/detail.ts";
import { envKeys } from "../library/env-file.ts";
import type { SkillFolder } from "../library/guard.ts";
import type { Library } from "../library/library.ts";
import { libraryStatus, listSkills } from "../library/listing.ts";
import { openOnlySkill, openSkill } from "../library/lookup.ts";
import { listNotes } from "../library/notes.ts";
import { promptSkills, promptText } from "../library/prompts.ts";
import type { SearchRequest } from "../library/searching.ts";
import type { NewAsset } from "../library/write/add.ts";
import type { CreateRequest } from "../library/write/create.ts";
import type { EditRequest } from "../library/write/edit.ts";
import type { RestoreRequest } from "../library/write/restore.ts";
import type { LintOptions } from "../lint/rules.ts";
import type { PageRequest } from "../shared/paging.ts";

function once<T>(load: () => Promise<T>): () => Promise<T> {
  let loaded: Promise<T> | undefined;
  return () => loaded ??= load();
}

// The type is inferred: it is the one definition of the calls, and `Api` gives it to the other side.
export function createApi(library: Library) {
  const open = (name: string): Promise<SkillFolder> => openSkill(library, name);
  const only = (name: string): Promise<SkillFolder> => openOnlySkill(library, name);
  const searcher = once(async () => new (await import("../library/searching.ts")).Searcher(library));
  const resources = once(async () => new (await import("../library/resources.ts")).Resources(library));
  const scripts = once(() => import("../library/scripts.ts"));
  const lint = once(() => import("../lint/run.ts"));
  const write = once(() => import("../library/write/index.ts"));
  const writer = once(async () => new (await write()).Writer(library));

  return {
    ping: () => true,
    status: () => libraryStatus(library),
    catalogs: (sizes: number[]) => catalogs(library.current(), sizes),
    list: (request: PageRequest, budget?: number) => listSkills(library, request, budget),
    detail: async (name: string, request: DetailRequest, budget?: number) =>
      skillDetail(library, await open(name), request, budget),
    listAssets: async (name: string, request: PageRequest, budget?: number) =>
      listAssets(await open(name), request, budget),
    readAsset: async (name: string, path: string, request: AssetRequest) => readAsset(await open(name), path, request),
    readAssets: async (name: string, paths: string[], maxBytes?: number) =>
      readAssets(await open(name), paths, maxBytes),
    listNotes: async (name: string, request: PageRequest) => listNotes(await open(name), request),
    saveCaches: () => library.saveCaches(),

    search: async (request: SearchRequest, budget?: number) => (await searcher()).search(request, budget),
    prepareIndex: async () => (await searcher()).indexer.prepare(),
    route: async (query: string, expected: string[]) => (await searcher()).route(query, expected),

    create: async (request: CreateRequest) => (await write()).createSkill(await writer(), request),
    edit: async (request: EditRequest) => (await write()).editSkill(await writer(), request),
    addAssets: async (name: string, assets: NewAsset[], overwrite: boolean) =>
      (await write()).addAssets(await writer(), name, assets, overwrite),
    storeNote: async (name: string, title: string, content: string) =>
      (await write()).storeNote(await writer(), name, title, content),
    trashSkill: async (name: string, force: boolean) => (await write()).trashSkill(await writer(), name, force),
    trashAsset: async (name: string, path: string) => (await write()).trashAsset(await writer(), name, path),
    restore: async (request: RestoreRequest) => (await write()).restore(await writer(), request),
    listTrash: async (name?: string) => (await writer()).trash.entries(name),
    emptyTrash: async (trashPaths: string[]) => (await write()).emptyTrash(await writer(), trashPaths),

    envKeys: async (name: string) => envKeys(await only(name)),
    envFolder: async (name: string) => (await only(name)).writeLayer.real,
    setEnv: async (name: string, change: EnvChange, needsIgnoring: boolean) =>
      (await import("../library/write/env.ts")).setEnv(await writer(), name, change, needsIgnoring),
    script: async (name: string, path: string) => (await scripts()).describeScript(await only(name), path),
    workingFolder: async (name: string, path: string) => (await scripts()).workingFolder(await only(name), path),
    pythonModules: async (name: string, path: string) =>
      (await import("../library/python-modules.ts")).pythonModules(await only(name), path),
    mirror: async (name: string) => (await scripts()).mirrorSkill(await only(name), library.data.home),

    lintServed: async (name: string | undefined, options: LintOptions) =>
      (await lint()).lintServed(library, name, options),
    lintRoots: async (options: LintOptions) => (await lint()).lintRoots(library, options),

    promptSkills: (prefix: string, limit: number) => promptSkills(library, prefix, limit),
    promptText: async (name: string, args: string) => promptText(await open(name), args),
    listResources: async (cursor?: string) => (await resources()).list(cursor),
    readResource: async (uri: string) => (await resources()).read(uri),
    readDirectory: async (uri: string, cursor?: string) => (await resources()).readDirectory(uri, cursor),
    resourceStamp: async (uri: string) => (await resources()).stamp(uri),
    completeResource: async (name: string | undefined, prefix: string) => (await resources()).complete(name, prefix),
    listEntries: async (cursor?: string) => (await resources()).listEntries(cursor),
    getEntry: async (uri: string) => (await resources()).getEntry(uri),
  };
}

export type Api = ReturnType<typeof createApi>;
