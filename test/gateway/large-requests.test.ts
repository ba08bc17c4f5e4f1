import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { codeOf, textOf, textReply, until } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { scrape } from '../observability/scrape.ts';
import { askedClient } from '../protocol/asked-client.ts';
import { AskingServer } from '../protocol/asking-server.ts';
import { useStack } from '../use-stack.ts';

// The gateway for large requests gets 4 MB of this budget, and so a tenant 2 MB.
const stack = useStack({
  env: { SLUICE_EVENTS: 'off', SLUICE_MEMORY_BUDGET_MB: '16', SLUICE_TRUSTED_PROXIES: '127.0.0.1' },
});
const LARGE = 'é'.repeat(200_000);
const SIZES = { small: 'x', large: LARGE };
const callOf = (text, id = 1) => ({ id, method: 'tools/call', params: { name: 'up__echo', arguments: { text } } });
const recordOfCall = (tenant) => until('a record', async () => (await tenant.records('kind=tool.call'))[0]);

async function setUp(spec) {
  const made = await stack.tenantWithServer(undefined, spec);
  // An echo would be a large answer too.
  const usual = made.upstream.usualReply.bind(made.upstream);
  made.upstream.usualReply = (received) => (received.method === 'tools/call' ? textReply('done') : usual(received));
  return made;
}

/** A body that is written in pieces has no Content-Length. */
async function postChunked(agent, body, headers = {}) {
  const outgoing = request(agent.url, {
    method: 'POST',
    headers: { authorization: `Bearer ${agent.key}`, ...headers },
  });
  const bytes = Buffer.from(JSON.stringify({ jsonrpc: '2.0', ...body }));
  for (let at = 0; at < bytes.length; at += 10_001) outgoing.write(bytes.subarray(at, at + 10_001));
  const [answer] = await once(outgoing.end(), 'response');
  return { status: answer.statusCode, headers: answer.headers, body: await json(answer) };
}

describe.concurrent('a large request', () => {
  it.each([10, 10_000, 200_000])('of %i characters arrives whole when it is chunked', async (length) => {
    const { tenant, upstream, agent } = await setUp();
    const text = 'é'.repeat(length);
    const headers = { 'x-request-id': 'mine', 'x-forwarded-for': '203.0.113.9', 'sluice-hop-source': '192.0.2.1' };
    const answer = await postChunked(agent, callOf(text), headers);

    expect(upstream.calls).toMatchObject([{ params: { arguments: { text } } }]);
    expect(answer.headers['x-request-id']).toBe('mine');
    expect(await tenant.recordOf(answer.body.result)).toMatchObject({ outcome: 'ok', sourceIp: '203.0.113.9' });
  });

  it('is refused past the limit, also when it is chunked', async () => {
    const { upstream, agent } = await setUp();
    const answer = await postChunked(agent, callOf('x'.repeat(9 * 2 ** 20)));

    expect(answer).toMatchObject({ status: 413, body: { error: { data: { code: 'request.too_large' } } } });
    expect(upstream.calls).toEqual([]);
  });

  it('is refused once its key is revoked', async () => {
    const { tenant, agent } = await setUp();
    expect((await agent.legacy(callOf(LARGE))).status).toBe(200);
    await tenant.operator.delete(`keys/${agent.keyId}`);

    expect((await agent.legacy(callOf(LARGE))).status).toBe(401);
  });

  it.each([
    ['small', 'large'],
    ['large', 'small'],
  ])("shares a server's slots: a %s call keeps a %s one out", async (first, second) => {
    const { tenant, upstream, agent } = await setUp({ maxConcurrent: 1, timeoutMs: 60_000 });
    const release = upstream.hold('tools/call');
    const running = agent.call('up__echo', { text: SIZES[first] });
    await until('the first call', () => upstream.calls.length);

    expect(codeOf(await agent.call('up__echo', { text: SIZES[second] }))).toBe('upstream.unavailable');
    expect(upstream.calls).toHaveLength(1);
    release();
    await running;
    expect(await tenant.recordOf(await agent.call('up__echo', { text: SIZES[second] }))).toMatchObject({
      outcome: 'ok',
    });
    expect(upstream.calls).toHaveLength(2);
  });

  it("shares its sender's quota", async () => {
    const { tenant } = await setUp();
    const agent = await tenant.agent({ grants: [{ tools: ['*'] }], limits: { callsPerMinute: 2 } });
    const codes = [];
    for (const text of [LARGE, 'x', LARGE, 'x']) codes.push(codeOf(await agent.call('up__echo', { text })));

    expect(codes).toEqual([undefined, undefined, 'quota.exceeded', 'quota.exceeded']);
  });

  it('is cancelled when a modern client leaves', async () => {
    const { tenant, upstream, agent } = await setUp();
    upstream.hold('tools/call');
    const abort = new AbortController();
    agent.open('tools/call', callOf(LARGE).params, abort.signal).catch(() => {});
    await until('the call', () => upstream.calls.length);
    abort.abort();

    expect(await recordOfCall(tenant)).toMatchObject({ code: 'call.cancelled' });
  });

  it("is cancelled by an older client's small notification", async () => {
    const { tenant, upstream, agent } = await setUp();
    upstream.hold('tools/call');
    const session = await agent.initialize();
    const call = agent.legacy(callOf(LARGE, 7), session);
    await until('the call', () => upstream.calls.length);
    await agent.legacy({ method: 'notifications/cancelled', params: { requestId: 7 } }, session);
    await call;

    expect(await recordOfCall(tenant)).toMatchObject({ code: 'call.cancelled' });
  });

  it.each([
    ['small', 'large'],
    ['large', 'small'],
  ])("lets an older client's %s call get its %s answer to a question", async (call, size) => {
    const tenant = await stack.tenant();
    const { url } = stack.own(await new AskingServer().start('new'));
    await tenant.addServer('up', { url });
    const answer = { action: 'accept', content: { name: `Ada ${SIZES[size]}` } };
    const client = stack.own(await askedClient('old', await tenant.agent(), { answer: () => answer }));

    expect(textOf(await client.call('up__ask', { kind: 'form', tag: SIZES[call] }))).toContain('Ada ');
  });
});

it("refuses a body past its tenant's share before the call runs, and serves other tenants meanwhile", async () => {
  const [noisy, quiet] = await Promise.all([setUp(), setUp()]);
  const release = noisy.upstream.hold('tools/call');
  const running = noisy.agent.legacy(callOf('x'.repeat(2.5 * 2 ** 20)));
  await until('the first call', () => noisy.upstream.calls.length);

  const [refused, served] = await Promise.all([noisy, quiet].map(({ agent }) => agent.legacy(callOf(LARGE))));
  expect(refused).toMatchObject({ status: 429, body: { error: { data: { code: 'gateway.overloaded' } } } });
  expect(textOf(served.body.result)).toBe('done');
  release();
  expect(textOf((await running).body.result)).toBe('done');
  expect(textOf((await noisy.agent.legacy(callOf(LARGE))).body.result)).toBe('done');
  expect(noisy.upstream.calls).toHaveLength(2);
});

it('counts a large call in /metrics, once', async () => {
  const { agent } = await setUp();
  const series = ['sluice_calls_total{kind="tool.call",verdict="ok"}', 'sluice_http_responses_total{status="200"}'];
  const before = (await scrape(stack.sluice)).values;
  await agent.call('up__echo', { text: LARGE });
  const after = (await scrape(stack.sluice)).values;

  expect(series.map((name) => after[name] - before[name])).toEqual([1, 1]);
});

it('lets a large call finish on SIGTERM', async () => {
  const { upstream, agent } = await setUp();
  const release = upstream.hold('tools/call');
  const running = agent.call('up__echo', { text: LARGE });
  await until('the call', () => upstream.calls.length);
  const stopped = stack.sluice.stop();
  await until('the drain', async () => (await agent.legacy({ id: 1, method: 'ping' })).status === 503);
  release();

  expect(textOf(await running)).toBe('done');
  expect(await stopped).toBe(0);
});
