// deno-lint-ignore-file no-process-global -- importing node:process is the cost that this file avoids
// What the bundle imports in place of modules that are slow to load. See build.ts.

function leftOut() {
  throw new Error("This part of the MCP SDK is left out of the bundle");
}

export { leftOut as default, leftOut as zodToJsonSchema };

/** Bundled CommonJS only requires Node's built-ins. This loads each when it is first needed. */
export function createRequire() {
  return (name) => process.getBuiltinModule(name);
}
