import { UsageError } from "../shared/errors.ts";
import { quote } from "../shared/text.ts";

export interface Address {
  hostname: string;
  port: number;
}

export function isLoopback(hostname: string): boolean {
  return /^(?:localhost|127(?:\.\d{1,3}){3}|\[?::1\]?)$/i.test(hostname);
}

export function parseAddress(given: string): Address {
  const [, hostname, port] = /^(?:(\[[\da-f:.]+\]|[^:]*):)?(\d{1,5})$/i.exec(given) ?? [];
  if (!port || Number(port) > 65535) throw new UsageError(`Cannot use --http ${quote(given)}: write PORT or HOST:PORT`);
  return { hostname: hostname?.replace(/^\[|\]$/g, "").toLowerCase() || "127.0.0.1", port: Number(port) };
}
