// Deadlines, retries and errors, against a server that fails on cue.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { Code, connect, ErrorReason, RollwrightError } from "@rollwright/client";

/** @typedef {(response: import("node:http").ServerResponse) => void} Reply */

/**
 * Serves `replies` in turn, and then the last one for ever.
 * @param {import("node:test").TestContext} t
 * @param {Reply[]} replies
 * @param {import("@rollwright/client").ConnectOptions} [options]
 */
async function serve(t, replies, options) {
  /** @type {import("node:http").IncomingHttpHeaders[]} */
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.headers);
    replies[Math.min(requests.length, replies.length) - 1]?.(response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { ...connect(`http://127.0.0.1:${port}`, { json: true, ...options }), requests };
}

/** @type {(status: number, body: object) => Reply} */
const json = (status, body) => (response) =>
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));

/** @type {(number: number, value: Buffer) => Buffer} */
const field = (number, value) => Buffer.from([(number << 3) | 2, value.length, ...value]);

/** @type {(type: string, first: Buffer, ...others: Buffer[]) => object} */
const detail = (type, first, ...others) => ({
  type: `google.rpc.${type}`,
  value: Buffer.concat([field(1, first), ...others]).toString("base64"),
});

/** @type {(key: string, value: string) => Buffer} */
const fact = (key, value) =>
  field(3, Buffer.concat([field(1, Buffer.from(key)), field(2, Buffer.from(value))]));

/** @type {(flags: number, body: object) => Buffer} */
function envelope(flags, body) {
  const text = Buffer.from(JSON.stringify(body));
  return Buffer.from([flags, 0, 0, 0, text.length, ...text]);
}

/** @type {(...envelopes: Buffer[]) => Reply} */
const stream =
  (...envelopes) =>
  (response) =>
    response
      .writeHead(200, { "content-type": "application/connect+json" })
      .end(Buffer.concat(envelopes));

/** @type {(seconds: number) => Reply} */
const busy = (seconds) =>
  json(429, { code: "resource_exhausted", details: [detail("RetryInfo", Buffer.of(8, seconds))] });

const ok = json(200, { version: "1" });
const unavailable = json(503, { code: "unavailable" });

test("an error carries its reason, facts and a plain message, and is not retried", async (t) => {
  const facts = [fact("from", "13"), fact("to", "8")];
  const details = [detail("ErrorInfo", Buffer.from("ERROR_REASON_BLOCKED"), ...facts)];
  const refusal = json(400, { code: "invalid_argument", message: "13/8 is blocked", details });
  const { engine, requests } = await serve(t, [refusal]);
  const call = engine.applyMove({});
  await assert.rejects(call, RollwrightError);
  await assert.rejects(call, {
    code: Code.InvalidArgument,
    reason: ErrorReason.BLOCKED,
    facts: { from: "13", to: "8" },
    message: "13/8 is blocked",
  });
  assert.equal(requests.length, 1);
});

test("a reason newer than the client is unspecified", async (t) => {
  const details = [detail("ErrorInfo", Buffer.from("ERROR_REASON_NEW"))];
  const { engine } = await serve(t, [json(400, { code: "invalid_argument", details })]);
  await assert.rejects(engine.listGames({}), { reason: ErrorReason.UNSPECIFIED });
});

test("a call carries the key and a deadline, and each retry has less time", async (t) => {
  const { engine, requests } = await serve(t, [unavailable, ok], { apiKey: "sesame" });
  await engine.listGames({});
  const [first = 0, second = 0] = requests.map((sent) => Number(sent["connect-timeout-ms"]));
  assert.ok(first <= 10_000 && second <= first - 90 && second > 0, `${first}, ${second}`);
  assert.equal(requests[1]?.authorization, "Bearer sesame");
});

test("a connection that breaks before or during the reply is retried", async (t) => {
  /** @type {Reply} */
  const half = (response) =>
    response
      .writeHead(200, { "content-type": "application/json" })
      .write("{", () => response.destroy());
  const { engine } = await serve(t, [(response) => response.destroy(), half, ok]);
  assert.equal((await engine.listGames({})).version, "1");
});

test("retries stop at the limit", async (t) => {
  const { engine, requests } = await serve(t, [unavailable], { maxAttempts: 2 });
  await assert.rejects(engine.listGames({}), { code: Code.Unavailable });
  assert.equal(requests.length, 2);
});

test("a full queue is retried after the wait that it asks for", async (t) => {
  const { engine } = await serve(t, [busy(1), ok]);
  const start = performance.now();
  await engine.listGames({});
  assert.ok(performance.now() - start >= 990);
});

test("an exhausted resource is not retried uninvited", async (t) => {
  const { engine } = await serve(t, [json(429, { code: "resource_exhausted" }), ok]);
  await assert.rejects(engine.listGames({}), { code: Code.ResourceExhausted });
});

test("a wait that would outlast the deadline is left to the caller", async (t) => {
  const { engine } = await serve(t, [busy(60), ok]);
  await assert.rejects(engine.listGames({}), { retryAfterMs: 60_000 });
});

test("a silent server runs into the deadline", async (t) => {
  const { engine } = await serve(t, [() => {}], { timeoutMs: 50 });
  await assert.rejects(engine.listGames({}), { code: Code.DeadlineExceeded });
});

test("a call can be cancelled while it waits to retry", async (t) => {
  const { engine } = await serve(t, [busy(5), ok]);
  const call = engine.listGames({}, { signal: AbortSignal.timeout(200) });
  await assert.rejects(call, { name: "RollwrightError", code: Code.Canceled });
});

test("a review is retried before its first verdict and never after", async (t) => {
  const failure = envelope(2, { error: { code: "unavailable" } });
  const verdict = envelope(0, { totalVerdicts: 2 });
  const { ai, requests } = await serve(t, [stream(failure), stream(verdict, failure)]);
  /** @type {number[]} */
  const totals = [];
  const review = async () => {
    for await (const item of ai.reviewRecord({})) totals.push(item.totalVerdicts);
  };
  await assert.rejects(review, { name: "RollwrightError", code: Code.Unavailable });
  assert.deepEqual([totals, requests.length], [[2], 2]);
});

test("leaving a review early ends the call", { timeout: 60_000 }, async (t) => {
  /** @type {Promise<unknown> | undefined} */
  let closed;
  /** @type {Reply} */
  const endless = (response) => {
    closed = once(response, "close");
    response.writeHead(200, { "content-type": "application/connect+json" }).write(envelope(0, {}));
  };
  const { ai } = await serve(t, [endless]);
  for await (const _ of ai.reviewRecord({})) break;
  await closed;
});

test("batches, replays, reviews and rollouts get the long deadline", async (t) => {
  const replies = [...Array(6).fill(json(200, {})), stream(envelope(2, {}))];
  const { ai, engine, records, requests } = await serve(t, replies);
  await ai.chooseMove({});
  await ai.analysePosition({});
  await engine.renderBoard({});
  await ai.chooseMoves({});
  await engine.applyMoves({});
  await records.replayRecord({});
  for await (const _ of ai.reviewRecord({}));
  for await (const _ of ai.rollout({}));
  const seconds = requests.map((sent) => Math.round(Number(sent["connect-timeout-ms"]) / 1000));
  assert.deepEqual(seconds, [10, 10, 10, 600, 600, 600, 600, 600]);
});

test("a bad address or key is refused at once, and the key is not repeated", () => {
  assert.throws(() => connect("localhost:8080"), /not an HTTP address/);
  assert.throws(() => connect(undefined, { apiKey: "se\nsame" }), /^TypeError: An API key has/);
});
