import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { issueCertificate, RefusingProxy, Stack, tool, until } from '@sluice/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { runSluice } from '../cli/run-sluice.ts';
import { scratchFolder } from './harness/index.ts';
import { PASSWORD, startRedisCluster } from './programs/redis.ts';

describe.each([
  ['of three nodes', { nodes: 3 }],
  ['with TLS, whose nodes announce addresses', { nodes: 3, secure: true }],
  ['that hides its slots as a proxy does', { nodes: 1, hidden: true }],
])('Redis Cluster, %s', (_, { secure, ...options }) => {
  const stack = new Stack();
  let nodes;

  beforeAll(async () => {
    const env = { ...(await stack.own(new RefusingProxy()).start()).env };
    if (secure) {
      const authority = await issueCertificate('authority');
      options.tls = { ...(await issueCertificate('localhost', authority)), authority: authority.certificate };
      env.NODE_EXTRA_CA_CERTS = join(await scratchFolder(stack), 'authority.pem');
      await writeFile(env.NODE_EXTRA_CA_CERTS, authority.certificate);
    }
    nodes = await startRedisCluster(stack, options);
    const login = `:${encodeURIComponent(PASSWORD)}@`;
    env.REDIS_URL = `${secure ? `rediss://${login}localhost` : `redis://${login}127.0.0.1`}:${nodes[0].port}`;
    await stack.start({ env });
  });
  afterAll(() => stack.stop());

  it('carries jobs and events, from a URL of one node', async () => {
    const { tenant, agent } = await stack.tenantWithServer();
    expect(await tenant.recordOf(await agent.call('up__echo'))).toMatchObject({ outcome: 'ok' });
    const keys = (await Promise.all(nodes.map(({ client }) => client.keys('*')))).flat().join();
    expect(keys).toMatch(/:index:/);
    expect(keys).toMatch(/:relay:/);
    expect(stack.sluice.output).not.toMatch(/"level":"(warn|error)/);
  });

  it('shows sluice doctor its worker', async () => {
    const { output } = await runSluice(['doctor'], JSON.parse(stack.address).env);
    expect(output).toMatch(/worker.*1 connected/);
  });

  it('has no node that a tenant could make its sink', async () => {
    const { admin } = await stack.tenant();
    const { host, port } = nodes.at(-1);
    const answer = await admin.send('PUT', 'sinks/node', { type: 'syslog', url: `tcp://${host}:${port}` });
    expect(answer.body.code).toBe('egress.denied');
  });

  if (secure || options.hidden) return;
  it('is followed when its keys move to another node', async () => {
    const { tenant, upstream } = await stack.tenantWithServer();
    const held = await Promise.all(nodes.map(({ client }) => client.keys('*:index:*')));
    const at = held.findIndex((keys) => keys.length > 0);
    const [from, to] = [nodes[at], nodes[(at + 1) % nodes.length]];
    const slot = await from.client.cluster('KEYSLOT', held[at][0]);
    const [fromId, toId] = [await from.client.cluster('MYID'), await to.client.cluster('MYID')];
    await to.client.cluster('SETSLOT', slot, 'IMPORTING', fromId);
    await from.client.cluster('SETSLOT', slot, 'MIGRATING', toId);
    await until('the slot to empty', async () => {
      const keys = await from.client.cluster('GETKEYSINSLOT', slot, 1000);
      if (keys.length === 0) return true;
      await from.client.call('MIGRATE', to.host, to.port, '', 0, 5000, 'REPLACE', 'AUTH', PASSWORD, 'KEYS', ...keys);
      return false;
    });
    for (const { client } of [to, from]) await client.cluster('SETSLOT', slot, 'NODE', toId);

    upstream.publish([tool('echo'), tool('more')]);
    await tenant.admin.post('servers/up/reindex');
    await expect.poll(() => tenant.admin.all('tools')).toHaveLength(2);
  });
});
