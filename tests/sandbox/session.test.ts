import assert from "node:assert/strict";
import { resolveSettings } from "../../src/config/settings.ts";
import { Session } from "../../src/sandbox/session.ts";
import { eventually, test } from "../support/world.ts";

test("when the worker dies, its calls fail with the cause and the next call gets a new one", async (world) => {
  world.skill("skills/a");
  const workers = [];
  const RealWorker = Worker;
  globalThis.Worker = class extends RealWorker {
    constructor(...args) {
      super(...args);
      workers.push(this);
    }
  };
  world.cleanups.push(() => (globalThis.Worker = RealWorker, workers.forEach((worker) => worker.terminate())));
  const session = new Session(resolveSettings({ "skills-dir": [world.root] }, world.env), {
    refresh: "watch",
    readOnly: true,
  });
  const total = async () => (await session.use((library) => library.list({}))).total;
  assert.equal(await total(), 1);

  // The worker's message handler throws on this, and nothing catches it.
  workers[0].postMessage(null);
  await assert.rejects(session.use((library) => library.detail("missing", {})), /worker died/);
  world.skill("skills/b");
  await eventually(async () => assert.equal(await total(), 2));
  assert.equal(workers.length, 2);
});
