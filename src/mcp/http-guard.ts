import { encode } from "../shared/text.ts";
import { isLoopback } from "./address.ts";

// Not a static import, which the bundle would load for stdio too.
const { timingSafeEqual } = await import("node:crypto");

export interface Access {
  hostname: string;
  token?: string;
  /** Names that clients or a proxy use for this server. */
  allowedHosts: string[];
}

export function refusal(status: number, message: string, headers?: HeadersInit): Response {
  return Response.json({ jsonrpc: "2.0", id: null, error: { code: -32000, message } }, { status, headers });
}

/** Takes a time that depends on the given text alone. */
function isSameSecret(given: string, wanted: string): boolean {
  const [a, b] = [encode(given), encode(wanted)];
  const hasLength = a.length === b.length;
  return timingSafeEqual(a, hasLength ? b : a) && hasLength;
}

/** The response for a request that must not get in. */
export function checkAccess({ headers }: Request, { hostname, token, allowedHosts }: Access): Response | undefined {
  const isOurs = (name: string): boolean =>
    isLoopback(name) || name === hostname ||
    allowedHosts.some((allowed) => allowed.toLowerCase().replace(/:\d+$/, "") === name);
  const host = URL.parse(`http://${headers.get("host") ?? ""}`);
  // DNS rebinding needs a name, so on a public interface any address is accepted.
  const isAddress = !isLoopback(hostname) && /^(?:[\d.]+|\[.*\])$/.test(host?.hostname ?? "");
  if (!host || host.username || !(isOurs(host.hostname) || isAddress)) {
    return refusal(403, "Forbidden Host: if it is this server's name, add it with --allow-host");
  }
  const origin = headers.get("origin");
  if (origin !== null && !isOurs(URL.parse(origin)?.hostname ?? "")) {
    return refusal(403, "Forbidden Origin: if the site is yours, add its name with --allow-host");
  }
  if (token && !isSameSecret(/^Bearer +(.*)$/i.exec(headers.get("authorization") ?? "")?.[1] ?? "", token)) {
    return refusal(401, "Send the server's token as Authorization: Bearer TOKEN", { "www-authenticate": "Bearer" });
  }
}
