import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { textOf, until } from '@sluice/testing';
import { expect, it } from 'vitest';
import { scrape } from '../observability/scrape.ts';
import { useStack } from '../use-stack.ts';

const stack = useStack({ env: { SLUICE_GATEWAYS: '2', SLUICE_EVENTS: 'off' } });
const CALL = { id: 1, method: 'tools/call', params: { name: 'up__echo', arguments: {} } };
const OK_CALLS = 'sluice_calls_total{kind="tool.call",verdict="ok"}';

const processes = () => execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' }).split('\n');
const gatewaysWhere = (holds) =>
  processes()
    .filter((line) => line.endsWith(' gateway-child'))
    .map((line) => line.trim().split(/\s+/, 2).map(Number))
    .filter(([pid, parent]) => holds(pid, parent))
    .map(([pid]) => pid);
const gateways = () => gatewaysWhere((_, parent) => parent === stack.sluice.pid);
const okCalls = async () => (await scrape(stack.sluice)).values[OK_CALLS];

/** Connections are dealt in turn, so two of these in a row reach different gateways. */
async function onNewConnection(url, options?, body?) {
  const [answer] = await once(request(url, { ...options, agent: false }).end(body), 'response');
  return { status: answer.statusCode, body: await json(answer).catch(() => undefined) };
}
const post = ({ url, key }, message, headers = {}) =>
  onNewConnection(
    url,
    { method: 'POST', headers: { authorization: `Bearer ${key}`, ...headers } },
    JSON.stringify({ jsonrpc: '2.0', ...message }),
  );
const readiness = async () => (await onNewConnection(`${stack.sluice.url}/readyz`)).status;

/** Has each gateway take a call to a server that allows it one at a time. */
async function callThroughBoth() {
  const { tenant, upstream, agent } = await stack.tenantWithServer(undefined, { maxConcurrent: 1 });
  const release = upstream.hold('tools/call');
  const calls = Promise.all([post(agent, CALL), post(agent, CALL)]);
  await until('both calls', () => upstream.calls.length === 2);
  return { tenant, agent, release, calls };
}

it('each gateway is a replica on the one port, and /metrics has their sum', async () => {
  const before = await okCalls();
  const { tenant, release, calls } = await callThroughBoth();
  release();

  for (const { body } of await calls) expect(await tenant.recordOf(body.result)).toMatchObject({ outcome: 'ok' });
  expect(await okCalls()).toBe(before + 2);
  expect(gateways()).toHaveLength(2);
});

it("a cancellation finds the other gateway's call, although events are off", async () => {
  const { tenant, upstream, agent } = await stack.tenantWithServer();
  upstream.hold('tools/call');
  const session = await agent.initialize();
  const call = post(agent, CALL, session);
  await until('the call', () => upstream.calls.length);
  await post(agent, { method: 'notifications/cancelled', params: { requestId: 1 } }, session);

  expect(await tenant.recordOf((await call).body.result)).toMatchObject({ code: 'call.cancelled' });
});

it('a gateway that dies is started again, and its counts are kept', async () => {
  const counted = await okCalls();
  process.kill(gateways()[0], 'SIGKILL');
  await until('the restart', () => stack.sluice.output.includes('A gateway serves again'), 50_000);

  await expect.poll(async () => [await readiness(), await readiness()]).toEqual([200, 200]);
  const { release, calls } = await callThroughBoth();
  release();
  await calls;
  await expect.poll(okCalls).toBe(counted + 2);
});

it('SIGTERM fails /readyz on all, and lets their calls finish', async () => {
  const { release, calls } = await callThroughBoth();
  const pids = gateways();
  const stopped = stack.sluice.stop();
  await expect.poll(async () => [await readiness(), await readiness()]).toEqual([503, 503]);
  release();

  for (const { body } of await calls) expect(textOf(body.result)).toContain('echo');
  expect(await stopped).toBe(0);
  expect(gatewaysWhere((pid) => pids.includes(pid))).toEqual([]);
});

it('no gateway outlives a parent that is killed', async () => {
  const sluice = await stack.replica(['--only', 'gateway']);
  const pids = gatewaysWhere((_, parent) => parent === sluice.pid);
  expect(pids).toHaveLength(2);
  await sluice.stop('SIGKILL');

  await expect.poll(() => gatewaysWhere((pid) => pids.includes(pid))).toEqual([]);
});
