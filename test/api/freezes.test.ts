import { codeOf, tool } from '@sluice/testing';
import { expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';

const stack = useSharedStack();

it('weakens a freeze only when that is forced', async () => {
  const tools = [tool('read', { annotations: { readOnlyHint: true } })];
  const { tenant, agent } = await stack.tenantWithServer({ tools });
  const { admin } = tenant;
  const writes = { stops: 'writes', reason: 'A backup.' };

  for (const path of ['freezes/tenant', 'freezes/servers/up', `freezes/principals/${agent.principal}`]) {
    await admin.put(path, writes);
    await admin.put(path, { stops: 'all', reason: 'A leak.' });
    expect(await admin.send('PUT', path, writes)).toMatchObject({ status: 409, body: { code: 'freeze.weakened' } });
    expect(codeOf(await agent.call('up__read'))).toBe('policy.denied');

    await admin.put(`${path}?force=true`, writes);
    expect(codeOf(await agent.call('up__read'))).toBeUndefined();
  }
  const weakened = async () =>
    (await tenant.records('kind=admin.freeze.update')).filter(({ detail }) => detail.weakened);
  await expect.poll(weakened).toHaveLength(3);
});
