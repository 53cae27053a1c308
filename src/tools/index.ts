import * as z from "zod/v4";
import { addAsset } from "./add-asset.ts";
import { addAssets } from "./add-assets.ts";
import { create } from "./create.ts";
import { edit } from "./edit.ts";
import { getDetail } from "./get-detail.ts";
import { listAll } from "./list-all.ts";
import { listAssets } from "./list-assets.ts";
import { listNotes } from "./list-notes.ts";
import { readAsset } from "./read-asset.ts";
import { restore } from "./restore.ts";
import { runPython } from "./run-python.ts";
import { runScript } from "./run-script.ts";
import { searchIndex } from "./search-index.ts";
import { serverInfo } from "./server-info.ts";
import { setDirectory } from "./set-directory.ts";
import { setEnv } from "./set-env.ts";
import { storeNote } from "./store-note.ts";
import type { Tool } from "./tool.ts";
import { trashAsset } from "./trash-asset.ts";
import { trashSkill } from "./trash-skill.ts";
import { validate } from "./validate.ts";

export const TOOLS: Tool[] = [
  ...[listAll, searchIndex, getDetail, readAsset],
  ...[listAssets, listNotes, serverInfo, validate, setDirectory],
  ...[create, edit, addAsset, addAssets, storeNote, trashAsset, trashSkill, restore],
  ...[runScript, runPython, setEnv],
];

export type InputSchema = z.core.JSONSchema.ObjectSchema;

/** Without what costs every conversation tokens and tells a model nothing, or that some clients reject. */
export function inputSchemaOf(tool: Tool): InputSchema {
  const { $schema: _, ...schema } = z.toJSONSchema(tool.input, {
    io: "input",
    override: ({ jsonSchema }) => {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
      else if (JSON.stringify(jsonSchema.additionalProperties) === "{}") jsonSchema.additionalProperties = true;
      for (const key of ["propertyNames", "minLength", "minItems", "pattern"]) delete jsonSchema[key];
    },
  });
  return schema as InputSchema;
}
