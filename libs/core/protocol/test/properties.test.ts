import { createParser } from 'eventsource-parser';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  canonicalJson,
  decodeHeaderValue,
  decodeText,
  eventFrame,
  KEEP_ALIVE_FRAME,
  parseJson,
  stringifyJson,
} from '../src/index.ts';

const RUNS = { seed: 7420, numRuns: 300 };
const text = fc.string({ unit: 'binary' });
const json = fc.jsonValue({ stringUnit: 'binary', maxDepth: 3 });

describe('canonical JSON', () => {
  const reversed = (value) => {
    if (Array.isArray(value)) return value.map(reversed);
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(
      Object.entries(value)
        .toReversed()
        .map(([key, member]) => [key, reversed(member)]),
    );
  };

  it('keeps the value, and depends on neither the order of keys nor white space', () => {
    fc.assert(
      fc.property(json, (value) => {
        const canonical = canonicalJson(value);
        expect(JSON.parse(canonical)).toEqual(JSON.parse(JSON.stringify(value)));
        expect(canonicalJson(parseJson(JSON.stringify(reversed(value), null, 2)))).toBe(canonical);
      }),
      RUNS,
    );
  });

  it('tells apart integers that share a double', () => {
    fc.assert(
      fc.property(fc.bigInt({ min: 2n ** 53n, max: 10n ** 30n }), (integer) => {
        expect(canonicalJson(parseJson(`${integer}`))).not.toBe(canonicalJson(parseJson(`${integer + 1n}`)));
      }),
      RUNS,
    );
  });
});

it('reads from a wrapped header value exactly the bytes that were sent, or nothing', () => {
  fc.assert(
    fc.property(fc.uint8Array({ maxLength: 4 }), (bytes) => {
      const decoded = decodeHeaderValue(`=?base64?${Buffer.from(bytes).toString('base64')}?=`);
      return decoded === undefined || Buffer.from(decoded).equals(bytes);
    }),
    RUNS,
  );
});

it('frames each message as one event, whatever it says', () => {
  const forging = fc.string({ unit: fc.constantFrom('\n', '\r', '\u2028', 'data: ', 'event: x', ':', '\0') });
  fc.assert(
    fc.property(fc.array(fc.oneof(json, forging), { maxLength: 4 }), (messages) => {
      const sent = messages.map((message) => stringifyJson(message));
      const events = [];
      createParser({ onEvent: ({ event, data }) => events.push([event, data]) }).feed(
        sent.map(eventFrame).join(KEEP_ALIVE_FRAME),
      );
      expect(events).toEqual(sent.map((data) => ['message', data]));
    }),
    RUNS,
  );
});

describe('a text file', () => {
  const encoding = fc.constantFrom(
    (source) => Buffer.from(source),
    (source) => Buffer.from(source, 'utf16le'),
    (source) => Buffer.from(source, 'utf16le').swap16(),
  );

  it('is read as it was written, after a byte-order mark or a beginning in ASCII', () => {
    fc.assert(
      fc.property(encoding, text, (encode, rest) => {
        expect(decodeText(encode(`\uFEFF${rest}`))).toBe(rest);
        expect(decodeText(encode(`{"${rest}`))).toBe(`{"${rest}`);
      }),
      RUNS,
    );
  });

  it('is refused, and not patched, if it ends inside a character', () => {
    fc.assert(
      fc.property(encoding, text, (encode, rest) => {
        expect(() => decodeText(encode(`{"${rest}é`).subarray(0, -1))).toThrow(TypeError);
      }),
      RUNS,
    );
  });
});
