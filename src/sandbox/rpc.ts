import { type BirpcReturn, createBirpc } from "birpc";
import { isExpected, messageOf, Refusal } from "../shared/errors.ts";

interface Port {
  postMessage(message: unknown): void;
  addEventListener(type: "message", listener: (event: MessageEvent) => void): void;
}

/** birpc's envelope. An error is flattened, because cloning it would lose whether it is a Refusal. */
interface Envelope {
  e?: unknown;
}

interface FlatError {
  message: string;
  stack?: string;
  expected: boolean;
}

function flatten(message: Envelope): Envelope {
  if (!message.e) return message;
  const flat: FlatError = {
    message: messageOf(message.e),
    stack: (message.e as Error).stack,
    expected: isExpected(message.e),
  };
  return { ...message, e: flat };
}

function revive(message: Envelope): Envelope {
  if (!message.e) return message;
  const { message: text, stack, expected } = message.e as FlatError;
  return { ...message, e: Object.assign(expected ? new Refusal(text) : new Error(text), { stack }) };
}

export function connect<Remote extends object, Local extends object>(
  port: Port,
  local: Local,
  eventNames: (keyof Remote)[] = [],
): BirpcReturn<Remote, Local> {
  return createBirpc<Remote, Local>(local, {
    post: (message) => port.postMessage(message),
    on: (listener) => port.addEventListener("message", (event) => listener(event.data)),
    serialize: flatten,
    deserialize: revive,
    eventNames,
    timeout: -1,
  });
}
