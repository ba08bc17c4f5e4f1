import { randomUUID } from 'node:crypto';
import { LIMITS } from '@sluice/contracts';
import { countTokens } from '@sluice/tokens';
import { describe, expect, it } from 'vitest';
import { WireList } from '../src/lists/wire-list.ts';

const entriesOf = (count, words) =>
  Array.from({ length: count }, (_, at) =>
    JSON.stringify({ name: `tool_${at}`, description: `It's écluse ${at}, "水門" here. `.repeat(words) }),
  );

describe('a list', () => {
  it.each([
    [0, 1],
    [1, 1],
    [3, 2000],
    [400, 20],
  ])('of %i entries has the bytes and the tokens of its JSON', async (count, words) => {
    const entries = entriesOf(count, words);
    const json = `[${entries.join()}]`;
    const list = new WireList(randomUUID(), () => entries);

    expect(String(await list.encoded())).toBe(json);
    expect(await list.size()).toMatchObject({ entries: count, bytes: Buffer.byteLength(json) });
    expect(await list.tokens()).toBe(countTokens(json));
  });

  it('shares its bytes with the same list of another caller, and with no other tenant', async () => {
    const tenants = [randomUUID(), randomUUID()];
    const [first, second, other] = await Promise.all(
      [0, 0, 1].map((at) => new WireList(tenants[at], () => entriesOf(400, 20)).encoded()),
    );

    expect(second).toBe(first);
    expect(other).not.toBe(first);
  });

  it('that is too big for the cache is still held only once while it is read', async () => {
    const entry = JSON.stringify({ name: 'x'.repeat(2 ** 20) });
    const list = new WireList(randomUUID(), () => Array(LIMITS.listCacheBytes / 2 ** 20).fill(entry));
    const [first, second] = [await list.encoded(), await list.encoded()];

    expect(second === first).toBe(false);
    expect(second.chunks.every((chunk, at) => chunk === first.chunks[at])).toBe(true);
  });
});
