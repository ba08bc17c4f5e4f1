import { ByteBudget, inSlices } from '@sluice/overload';
import { parseJson, stringifyJson } from '@sluice/protocol';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Lease } from '../src/messages/lease.ts';
import { skim } from '../src/messages/skim.ts';
import { splice, Verbatim } from '../src/messages/verbatim.ts';

const BULK = Array.from({ length: 20_000 }, (_, at) => [at, '"}\\']);
const WIDE = Object.fromEntries(BULK.map(([at, text]) => [`key ${at}`, text]));

function skimmed(text, partBytes = 65_536) {
  const bytes = Buffer.from(text);
  const parts = Array.from({ length: Math.ceil(bytes.length / partBytes) }, (_, at) =>
    bytes.subarray(at * partBytes, (at + 1) * partBytes),
  );
  return inSlices('acme', skim(parts, new Lease({ tenantId: 'acme', budget: new ByteBudget(1) })));
}

function encoded(value) {
  const json = splice(() => stringifyJson(value));
  return typeof json === 'string' ? json : Buffer.concat(json.parts).toString();
}

describe('a large message', () => {
  it('has its envelope and small fields read wherever they stand, and its bulk left as bytes', async () => {
    const message = await skimmed(JSON.stringify({ result: { tools: BULK, id: 0, nextCursor: 'next' }, id: 7 }));
    expect(message).toEqual({ result: { tools: expect.any(Verbatim), id: 0, nextCursor: 'next' }, id: 7 });
  });

  it('is written again as the same JSON, on one line, however it is shaped, spaced and split', async () => {
    const leaf = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(BULK, WIDE, { ['k'.repeat(2000)]: BULK }));
    const { value } = fc.letrec((tie) => ({
      value: fc.dictionary(fc.string(), fc.oneof({ maxDepth: 7 }, leaf, tie('value')), { maxKeys: 2 }),
    }));
    const same = fc.asyncProperty(
      value,
      fc.nat(1),
      fc.integer({ min: 999, max: 65_536 }),
      async (json, indent, size) => {
        const text = encoded(await skimmed(JSON.stringify(json, undefined, indent), size));
        expect(text.includes('\n')).toBe(false);
        expect(JSON.stringify(JSON.parse(text)) === JSON.stringify(json)).toBe(true);
      },
    );
    await fc.assert(same, { seed: 20260728, numRuns: 25 });
  });

  it('keeps exact numbers, and the fields of an object that is copied though not all were read', async () => {
    const { result } = await skimmed(
      `{"result":{"n":1.0,"list":[9007199254740993,${JSON.stringify(BULK)}],"wide":${JSON.stringify(WIDE)}}}`,
    );
    const text = encoded({ ...result, wide: { ...result.wide, added: true } });
    expect(text).toMatch(/^\{"n":1\.0,"list":\[9007199254740993,/);
    expect(parseJson(text).wide).toEqual({ ...WIDE, added: true });
  });

  it.each(['{"a":1', '{"a":1}{}', '{"a":1} x', '{"a":"\n"}', '{"a":{}{}}', '{"a" 1,"b":2}', '"text"'])(
    'is no message if it reads %j',
    (text) => expect(skimmed(text)).rejects.toThrow(SyntaxError),
  );
});
