import { absolutePath, type Environment } from "../config/folders.ts";
import { UsageError } from "../shared/errors.ts";

export interface GitSource {
  /** May hold credentials: it goes to git and nowhere else. */
  secretUrl: string;
  url: string;
  ref?: string;
  /** URL and ref, safe to show. */
  label: string;
}

/** Removes the credentials of every URL in the text. An ssh user name is no secret, and is part of the address. */
export function withoutCredentials(text: string): string {
  return text.replace(
    /\b([a-z][a-z+]{1,15}:\/\/)([^\s/]*)@/gi,
    (whole, scheme: string, user: string) => scheme.includes("ssh") && !user.includes(":") ? whole : scheme,
  ).replace(/(:\/\/[^\s?]*)\?[^\s'"]*/g, "$1");
}

export function parseSource(given: string, env: Environment, defaultRef?: string): GitSource {
  const [, address, givenRef] = /^(.*?)(?:#([^#]*))?$/s.exec(given.trim())!;
  const ref = givenRef || defaultRef || undefined;
  if (address === "" || address.startsWith("-") || /[\x00-\x1f]/.test(address)) {
    throw new UsageError("Cannot use the git source: give a URL or a path that does not start with a dash");
  }
  if (ref && /^[-+]|[\x00-\x20~^:?*[\\]|\.\.|@[{\w.-]*\//.test(ref)) {
    throw new UsageError("Cannot use the git source: the part after # must be a branch, a tag or a commit");
  }
  // Otherwise there is no telling where the credentials end.
  if (/^(?!file:)[a-z+]+:\/\/(?:[^/]*\/.*@|.*\s)/is.test(address)) {
    throw new UsageError(
      "Cannot use the git source: percent-encode each /, @ and space in its user name, password and path",
    );
  }
  const isLocal = !/^[^/\\]{2,}:/.test(address);
  const secretUrl = isLocal ? absolutePath(address, env) : address;
  const url = withoutCredentials(secretUrl);
  return { secretUrl, url, ref, label: ref ? `${url}#${ref}` : url };
}
