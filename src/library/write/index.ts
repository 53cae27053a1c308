// Everything that changes skills. Loaded on the first change.
export { addAssets, storeNote } from "./add.ts";
export { createSkill } from "./create.ts";
export { emptyTrash, trashAsset, trashSkill } from "./discard.ts";
export { editSkill } from "./edit.ts";
export { restore } from "./restore.ts";
export { Writer } from "./writer.ts";
