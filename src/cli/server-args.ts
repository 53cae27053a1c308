import { absolutePath, type Environment } from "../config/folders.ts";
import { parseSource } from "../git/source.ts";
import { chooseToolsets } from "../tools/toolsets.ts";
import { type COMMON_OPTIONS, type Flags, SERVER_OPTIONS } from "./command.ts";
import { catalogBytes } from "./commands/serve.ts";
import { duration } from "./values.ts";

/** The server options among the flags, checked, and written so that they mean the same in any working directory. */
export function serverArgs(flags: Flags<typeof SERVER_OPTIONS & typeof COMMON_OPTIONS>, env: Environment): string[] {
  chooseToolsets(flags, false);
  catalogBytes(flags);
  for (const name of ["sync-interval", "sync-timeout"] as const) duration(`--${name}`, flags[name]);
  const portable = (name: string, value: string): string => {
    if (name === "skills-dir" || name === "library") return absolutePath(value, env);
    if (name !== "git") return value;
    const { secretUrl, ref } = parseSource(value, env);
    return ref ? `${secretUrl}#${ref}` : secretUrl;
  };
  return Object.entries(flags).filter(([name]) => name in SERVER_OPTIONS || name === "log-level").flatMap((
    [name, given],
  ) =>
    [given].flat().flatMap((value) =>
      typeof value !== "string"
        ? [`--${name}`]
        : value.startsWith("-")
        ? [`--${name}=${value}`]
        : [`--${name}`, portable(name, value)]
    )
  );
}
