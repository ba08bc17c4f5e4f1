import { BACKENDS, freePort, until } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { useStack } from '../use-stack.ts';
import { deferred, range, startReceiver, statusWhen } from './webhook-receiver.ts';

describe.concurrent.each(BACKENDS)('on %s', (backend) => {
  const stack = useStack({ backend });

  it('a receiver that is down, then fails at random, ends with every record although Sluice is killed', async () => {
    const { tenant, agent } = await stack.tenantWithServer();
    const port = await freePort();
    const call = (count) => Promise.all(range(1, count).map(() => agent.call('up__echo')));
    await tenant.admin.put('sinks/siem', { type: 'webhook', url: `http://127.0.0.1:${port}/`, fromSeq: 1 });
    await call(50);
    await statusWhen(tenant, 'siem', ({ state, lagRecords }) => state === 'retrying' && lagRecords > 50);

    // Never three times in a row, which would only make the test wait.
    let failures = 0;
    const flaky = () => {
      failures = failures < 2 && Math.random() < 0.5 ? failures + 1 : 0;
      return failures > 0 ? 503 : 200;
    };
    const receiver = await startReceiver(stack, flaky, port);
    await tenant.admin.post('sinks/siem/resume');
    await until('the backlog', () => receiver.records.length > 50);

    const inFlight = deferred();
    receiver.answer = (request) => new Promise(() => inFlight.resolve(request));
    await call(50);
    const cutOff = await inFlight.promise;
    await call(20);
    await stack.sluice.stop('SIGKILL');
    const asked = receiver.requests.length;
    receiver.answer = flaky;
    await stack.sluice.start();
    const last = await tenant.recordOf((await call(20)).at(-1));

    const seen = () => [...new Set(receiver.seqs())];
    await until('every record', () => seen().length >= last.seq);
    expect(seen()).toEqual(range(1, seen().length));
    expect(receiver.requests[asked].headers['webhook-id']).toBe(cutOff.headers['webhook-id']);
  });
});
