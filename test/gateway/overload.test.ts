import { LIMITS } from '@sluice/contracts';
import { codeOf, textReply, until } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { useStack } from '../use-stack.ts';

const BUDGET_MB = 16;
const stack = useStack({ env: { SLUICE_MEMORY_BUDGET_MB: `${BUDGET_MB}` } });

const imageOf = (mb) => ({ type: 'image', mimeType: 'image/png', data: 'iVBOR'.padEnd(mb * 2 ** 20, 'A') });

describe('the budget of bytes in flight', () => {
  it('lets answers through one after another, when together they are many times its size', async () => {
    const { upstream, agent } = await stack.tenantWithServer();
    const [count, image] = [8, imageOf(BUDGET_MB / 2)];
    upstream.scripts['tools/call'] = async () => {
      await until('every call', () => upstream.calls.length === count);
      return { result: { content: [image] } };
    };

    const results = await Promise.all(Array.from({ length: count }, (_, at) => agent.call('up__echo', { at })));

    expect(results.map(({ content }) => content[0].data?.length)).toEqual(Array(count).fill(image.data.length));
  });

  it('refuses a tenant whose client does not read, and no other, until that client is cut off', async () => {
    const [stalled, other] = await Promise.all([stack.tenantWithServer(), stack.tenantWithServer()]);
    const { tenant, upstream, agent } = stalled;
    upstream.scripts['tools/call'] = ({ params }) =>
      params.arguments.large ? { result: { content: [imageOf(2 * BUDGET_MB)] } } : textReply('small');
    const unread = await agent.open('tools/call', { name: 'up__echo', arguments: { large: true } });

    const refused = await agent.call('up__echo');
    expect([codeOf(refused), upstream.calls.length]).toEqual(['gateway.overloaded', 1]);
    expect(await tenant.recordOf(refused)).toMatchObject({ decision: 'refused', code: 'gateway.overloaded' });
    expect((await other.agent.call('up__echo')).isError).toBeUndefined();

    const timeout = 2 * LIMITS.stalledReaderMs;
    await expect.poll(async () => codeOf(await agent.call('up__echo')), { timeout }).toBeUndefined();
    await expect(unread.text()).rejects.toThrow('terminated');
  }, 120_000);
});
