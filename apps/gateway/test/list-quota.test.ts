import { describe, expect, it } from 'vitest';
import { ListQuota } from '../src/quotas/list-quota.ts';

const MB = 2 ** 20;
const caller = (principalId, id = 'tenant') => ({ snapshot: { id }, credential: { principalId } });
const served = (quota, who, bytes, times, nowMs = 0) =>
  Array.from({ length: times }, () => quota.take(who, bytes, nowMs)).filter((refusal) => !refusal).length;

describe('the quota of lists', () => {
  it('lets a fleet on one key list at each connect', () => {
    expect(served(new ListQuota(), caller('fleet'), 10_000, 40_000)).toBe(40_000);
  });

  it('bites on big lists, says for how long, and refills', () => {
    const quota = new ListQuota();
    expect(served(quota, caller('a'), 60 * MB, 50)).toBe(18);
    expect(quota.take(caller('a'), 1, 0)).toMatchObject({
      code: 'quota.exceeded',
      text: expect.stringContaining('in 4 s'),
    });
    expect(served(quota, caller('a'), 60 * MB, 50, 4000)).toBe(1);
  });

  it("holds for a tenant's principals together, and for no other tenant", () => {
    const quota = new ListQuota();
    expect(['a', 'b', 'c', 'd', 'e'].map((name) => served(quota, caller(name), 64 * MB, 20))).toEqual([
      16, 16, 16, 16, 0,
    ]);
    expect(served(quota, caller('a', 'other'), 64 * MB, 1)).toBe(1);
  });
});
