export const SPEC_KEYS = ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];

export const BOOLEAN_KEYS = ["disable-model-invocation", "user-invocable", "background"];

/** Documented by Claude Code or Cursor. */
export const HOST_KEYS = [
  ...BOOLEAN_KEYS,
  ..."when_to_use argument-hint arguments disallowed-tools model effort context agent hooks paths shell globs icon color"
    .split(" "),
];
