import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '@sluice/contracts';
import { codeOf, Stack, textOf } from '@sluice/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { scratchFolder } from '../cli/run-sluice.ts';
import { ANSWERS } from '../protocol/asked-client.ts';
import { ERAS } from '../protocol/asking-server.ts';
import type { Customer } from './customer.ts';
import type { Elicitations } from './elicitations.ts';
import { countEndings } from './load.ts';
import { type Relay, startRelay } from './relay.ts';
import { type Fault, type Scene, startScene } from './scene.ts';
import { ownPostgres, ownRedis } from './stores.ts';
import type { Topology } from './topology.ts';

/** How long a supervisor leaves a service down. */
const RESTART_DELAY_MS = 1000;
/** This is longer than Sluice waits for Redis, so that its new connections meet the silence too. */
const SILENCE_MS = 5000;
const ANSWERED_ONCE = { answer: ANSWERS.form, steps: ['began', 'finished'] };

const stack = new Stack();
let postgres: Awaited<ReturnType<typeof ownPostgres>>;
let redis: Awaited<ReturnType<typeof ownRedis>>;
let toRedis: Relay;
let topology: Topology;
let acme: Customer;
let elicitations: Elicitations;
let expectToSurvive: Scene['expectToSurvive'];

beforeAll(async () => {
  postgres = stack.own(await ownPostgres(join(await scratchFolder(stack), 'postgres')));
  redis = stack.own(await ownRedis());
  toRedis = stack.own(await startRelay(redis.url));
  const stores = { databaseUrl: postgres.url, redisUrl: toRedis.url };
  ({ topology, acme, elicitations, expectToSurvive } = await startScene(stack, stores));
});
afterAll(() => stack.stop());

const leftDown = (stopping: Promise<unknown>) => stopping.then(() => sleep(RESTART_DELAY_MS));

function silenceRedis(): Promise<void> {
  toRedis.goSilent();
  return sleep(SILENCE_MS);
}

const FAULTS: Fault[] = [
  {
    name: 'a gateway is killed',
    strike: () => leftDown(topology.gateways[0].stop('SIGKILL')),
    mend: () => topology.gateways[0].start(),
    failsCalls: true,
  },
  {
    name: 'the worker is killed',
    // At the worst moment: it holds a sink's job, and the receiver has not taken the batch.
    async strike() {
      const usual = acme.sink.answer;
      await new Promise((arrived) => (acme.sink.answer = () => new Promise(() => arrived(undefined))));
      await leftDown(topology.worker.stop('SIGKILL'));
      acme.sink.answer = usual;
    },
    mend: () => topology.worker.start(),
    failsCalls: false,
  },
  {
    name: 'the bridge is killed',
    strike: () => leftDown(topology.bridge.stop('SIGKILL')),
    mend: () => topology.bridge.start(),
    failsCalls: true,
  },
  {
    name: 'a stateless server is killed',
    strike: () => leftDown(acme.upstream.stop('SIGKILL')),
    mend: () => acme.upstream.start(),
    failsCalls: true,
  },
  {
    // The bridge is its supervisor.
    name: 'a command is killed',
    strike: () => process.kill(acme.journal('bridged').at(-1)!.pid, 'SIGKILL'),
    failsCalls: true,
  },
  {
    name: 'PostgreSQL restarts',
    strike: () => leftDown(postgres.stop()),
    mend: () => postgres.start(),
    failsCalls: true,
  },
  {
    name: 'Redis restarts empty',
    strike: () => leftDown(redis.stop()),
    mend: () => redis.start(),
    failsCalls: false,
  },
  {
    name: 'packets to Redis are dropped for a while',
    strike: silenceRedis,
    mend: () => toRedis.passAll(),
    failsCalls: false,
  },
  {
    name: 'connections to Redis stay dead',
    strike: silenceRedis,
    mend: () => toRedis.passNewConnections(),
    failsCalls: false,
  },
];

describe('under load, service returns and every promise holds when', () => {
  it.each(FAULTS)('$name', { timeout: 120_000 }, (fault) => expectToSurvive(fault));
});

// These come after the faults, so they also show that nothing shared was lost for good.
describe('across replicas', () => {
  it.each([
    ['a key', ({ keyId }) => acme.tenant.admin.delete(`keys/${keyId}`), /^HTTP 401/],
    ['a grant', ({ principal }) => acme.tenant.admin.put(`roles/${principal}`, { grants: [] }), /^tool.unknown$/],
  ])("the revocation of %s holds on each gateway's next call", async (_, revoke, refusal) => {
    const agent = await acme.tenant.agent();
    const callBoth = () => Promise.all(topology.onEachGateway(agent).map((each) => acme.call('stateless', each)));
    expect(countEndings(await callBoth())).toEqual({ ok: 2 });

    await revoke(agent);
    for (const { ending, mark } of await callBoth()) {
      expect(ending).toMatch(refusal);
      expect(acme.journal('stateless').map((entry) => entry.mark)).not.toContain(mark);
    }
  });

  it('a quota is shared', async () => {
    const agent = await acme.tenant.agent({ grants: [{ tools: ['*'] }], limits: { callsPerMinute: 3 } });
    const callers = topology.onEachGateway(agent).flatMap((each) => [each, each, each]);
    const calls = await Promise.all(callers.map((each) => acme.call('stateless', each)));

    expect(countEndings(calls)).toEqual({ ok: 3, 'quota.exceeded': 3 });
  });

  it("an older client's session begins on one gateway, and goes on at the other", async () => {
    const [first, second] = topology.onEachGateway(acme.agent);
    const session = await first.initialize();
    const message = { id: 1, method: 'tools/call', params: { name: 'bridged__note', arguments: { mark: 'older' } } };
    const { result } = (await second.legacy(message, session)).body;

    expect(textOf(result)).toBe('acme older');
    expect(await acme.tenant.recordOf(result)).toMatchObject({ actor: { client: 'test-client/1.0.0' } });
  });

  describe.each(ERAS)('an elicitation by a server that is %s', (serverEra) => {
    it.each(ERAS)('begins on one gateway and ends on the other, for a client that is %s', async (clientEra) => {
      const [first, second] = topology.onEachGateway(elicitations.agent);

      expect(await elicitations.run(serverEra, clientEra, first, second)).toEqual(ANSWERED_ONCE);
    });
  });
});

describe('the proxy', () => {
  it('passes a question on while its call is still open', async () => {
    const { agent, run } = elicitations;

    expect(await run('old', 'old', agent, agent)).toEqual(ANSWERED_ONCE);
  });

  it('passes a request as large as a gateway takes', async () => {
    const padding = 'word '.repeat((LIMITS.mcpRequestBytes - 1000) / 5);
    const result = await acme.agent.call('stateless__unheard_of', { padding });

    expect(codeOf(result)).toBe('tool.unknown');
  });

  it.each(['metrics', 'metrics/', '%6detrics'])('does not expose /%s', async (path) => {
    const response = await fetch(`${topology.url}/${path}`);

    expect(response.status).toBe(404);
    expect(await response.text()).toContain('nginx');
  });
});
