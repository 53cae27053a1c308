import { delimiter } from "node:path";
import type { Environment } from "../config/folders.ts";

/** What a script inherits from the server. docs/scripts.md lists it. */
const BASE = new RegExp(
  `^(?:${
    [
      "PATH|HOME|USER|LOGNAME|TZ|LANG|LANGUAGE|LC_\\w+|TMPDIR|TEMP|TMP|XDG_(?:CACHE|CONFIG|DATA)_HOME",
      "(?:HTTPS?|ALL|NO)_PROXY",
      "SSL_CERT_(?:FILE|DIR)|(?:REQUESTS|CURL)_CA_BUNDLE|NODE_EXTRA_CA_CERTS|DENO_(?:CERT|TLS_CA_STORE|DIR)",
      "PIP_(?:(?:EXTRA_)?INDEX_URL|FIND_LINKS|NO_INDEX|CERT)",
      "UV_(?:(?:DEFAULT_)?INDEX|(?:EXTRA_)?INDEX_URL|FIND_LINKS|NO_INDEX|OFFLINE|NATIVE_TLS|SYSTEM_CERTS|CACHE_DIR|CONFIG_FILE)",
      "UV_PYTHON(?:_DOWNLOADS|_INSTALL_DIR|_PREFERENCE)?|PYENV_(?:ROOT|VERSION)",
      "NPM_CONFIG_(?:REGISTRY|CAFILE|CACHE|OFFLINE|USERCONFIG)",
      "SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|PATHEXT|USERPROFILE|(?:LOCAL)?APPDATA",
    ].join("|")
  })$`,
  "i",
);

export function baseEnvironment(env: Environment): Record<string, string> {
  const entries = Object.entries(env).filter((entry): entry is [string, string] =>
    BASE.test(entry[0]) && entry[1] !== undefined
  );
  // Windows spells it Path.
  return Object.fromEntries(entries.map(([key, value]) => [/^path$/i.test(key) ? "PATH" : key, value]));
}

/** The passwords inside proxy and index URLs, which are secrets too. */
export function passwordsIn(env: Record<string, string>): string[] {
  return Object.values(env).flatMap((value) =>
    [...value.matchAll(/:\/\/[^\s:/@]*:([^\s@]+)@/g)].map((match) => match[1])
  );
}

export function scriptEnvironment(
  base: Record<string, string>,
  variables: Record<string, string>,
  importDirs: string[],
): Record<string, string> {
  const searchPath = (own: string | undefined): string => [...importDirs, ...own ? [own] : []].join(delimiter);
  return {
    ...base,
    // So that a run leaves no __pycache__, and a timeout loses no output.
    PYTHONDONTWRITEBYTECODE: "1",
    PYTHONUNBUFFERED: "1",
    PYTHONUTF8: "1",
    NO_COLOR: "1",
    ...variables,
    PYTHONPATH: searchPath(variables.PYTHONPATH),
    NODE_PATH: searchPath(variables.NODE_PATH),
  };
}
