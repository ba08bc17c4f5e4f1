import { randomBytes } from 'node:crypto';
import {
  createDatabase,
  freePort,
  referenceServer,
  Rest,
  SluiceProcess,
  Stack,
  TestTenant,
  textOf,
} from '@sluice/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';

const newKey = () => randomBytes(32).toString('base64');
const stack = new Stack();
const start = async (args, env) => stack.own(new SluiceProcess(await freePort(), args, env)).start();
let env, api, gateway, worker;

// They all start at once on an empty database, as an orchestrator would start them.
beforeAll(async () => {
  const SLUICE_BRIDGE_KEY = newKey();
  const bridge = await start(['--only', 'bridge'], { SLUICE_BRIDGE_KEY });
  env = {
    DATABASE_URL: await createDatabase(),
    SLUICE_MASTER_KEY: newKey(),
    SLUICE_OPERATOR_TOKEN: newKey(),
    SLUICE_BRIDGE_URL: bridge.url,
    SLUICE_BRIDGE_KEY,
  };
  [api, gateway, worker] = await Promise.all(['api', 'gateway', 'worker'].map((app) => start(['--only', app], env)));
});
afterAll(() => stack.stop());

describe('with --only', () => {
  it('four processes serve a call together', async () => {
    const operator = new Rest(`${api.url}/v1`, env.SLUICE_OPERATOR_TOKEN);
    const made = await operator.post('tenants', { name: 'split' });
    const tenant = new TestTenant(made, new Rest(`${operator.base}/tenants/split`, operator.token));
    await tenant.addServer('everything', referenceServer('everything', 'stdio'));
    const agent = (await tenant.agent()).at(`${gateway.url}/mcp/split`);

    const result = await agent.call('everything__echo', { message: 'apart' });
    expect(textOf(result)).toContain('apart');
    expect(await tenant.recordOf(result)).toMatchObject({ outcome: 'ok' });
  });

  it('each serves the probes and its own routes alone', async () => {
    const statuses = (each) =>
      Promise.all(
        [
          ['GET', 'healthz'],
          ['GET', 'readyz'],
          ['GET', 'v1/tenants'],
          ['POST', 'mcp/split', {}],
        ].map(async (request) => (await new Rest(each.url, 'wrong').send(...request)).status),
      );
    expect(await statuses(api)).toEqual([200, 200, 401, 404]);
    expect(await statuses(gateway)).toEqual([200, 200, 404, 401]);
    expect(await statuses(worker)).toEqual([200, 200, 404, 404]);
  });
});

describe('a start fails, naming the setting and showing no stack or password', () => {
  it.concurrent.each(
    [
      ['a wrong master key', 'SLUICE_MASTER_KEY', () => ({ SLUICE_MASTER_KEY: newKey() })],
      ['no master key', 'SLUICE_MASTER_KEY', () => ({ SLUICE_MASTER_KEY: '' })],
      [
        'a wrong password',
        'DATABASE_URL',
        () => ({ DATABASE_URL: Object.assign(new URL(env.DATABASE_URL), { password: 'hunter2' }).href }),
      ],
      [
        'a malformed URL',
        'DATABASE_URL',
        () => ({ DATABASE_URL: env.DATABASE_URL.replace(/:[^:@]+@/, ':hunter2#x@') }),
      ],
      ['no bridge key', 'SLUICE_BRIDGE_KEY', () => ({ SLUICE_BRIDGE_KEY: '' })],
      ['a port in use', '--port', () => ({}), () => ['--port', String(api.port)]],
      [
        'several at once',
        '--only[^]*SLUICE_MASTER_KEY[^]*SLUICE_PUBLIC_URL[^]*SLUICE_COMMANDS',
        () => ({ SLUICE_MASTER_KEY: 'hunter2', SLUICE_PUBLIC_URL: 'nowhere', SLUICE_COMMANDS: 'maybe' }),
        () => ['--only', 'apis'],
      ],
    ].map(([name, setting, change, args]) => ({ name, setting, change, args })),
  )('with $name', async ({ setting, change, args }) => {
    const { message } = await start(args?.() ?? [], { ...env, ...change() }).catch((error) => error);
    expect(message).toMatch(new RegExp(`exited with 1:\nsluice: .*${setting}`));
    expect(message).not.toMatch(/hunter2|\n +at /);
  });
});
