import * as fc from "fast-check";
import assert from "node:assert/strict";
import { Capture, secretForms } from "../../src/run/output.ts";
import { settings } from "../support/properties.ts";

const SECRET = "ZQ-ÜBER-ZQ-SECRET-QZ";

Deno.test("no part of a secret shows, wherever a chunk or the cut divides it", () => {
  const near = fc.integer({ min: 7970, max: 8010 });
  fc.assert(
    fc.property(
      near,
      fc.constantFrom(0, 9, 20_000, 90_000),
      near,
      fc.integer({ min: 1, max: 70_000 }),
      fc.constantFrom("x", "漢"),
      (head, middle, tail, size, fill) => {
        const bytes = new TextEncoder().encode(
          fill.repeat(head) + SECRET + fill.repeat(middle) + SECRET + fill.repeat(tail),
        );
        const capture = new Capture(secretForms([SECRET]));
        for (let at = 0; at < bytes.length; at += size) capture.add(bytes.subarray(at, at + size));
        const { text } = capture.finish();
        assert.doesNotMatch(text, /[A-ZÜ\uFFFD]/);
        assert.ok(text.startsWith(fill.repeat(7970)) && text.endsWith(fill.repeat(7970)) && text.length < 16_100);
      },
    ),
    settings(150),
  );
});
