import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { formatEvent, formatLine } from '../src/formats/index.ts';
import { checkpoint, everyRecord, HOSTILE, record, recordSaying } from './events.ts';

function parseCef(line: string) {
  const [, head, extension] = /^((?:(?:[^\\|]|\\.)*\|){7})(.*)$/.exec(line)!;
  const pairs = [...extension.matchAll(/(\w+)=((?:[^\\=]|\\.)*?)(?= \w+=|$)/g)].map(([, key, value]) => [
    key,
    value.replace(/\\(.)/g, (_, char) => ({ n: '\n', r: '\r' })[char] ?? char),
  ]);
  return { head, keys: pairs.map(([key]) => key), fields: Object.fromEntries(pairs) };
}

const cefOf = (event) => parseCef(formatLine(event, 'cef'));

describe('CEF', () => {
  it('says who was refused what', () => {
    const event = record(7, { decision: 'refused', code: 'policy.denied', outcome: null });
    const { head, fields } = cefOf(event);

    expect(head).toMatch(/^CEF:0\|Sluice\|Sluice\|[\d.]+\|tool.call\|tool.call\|5\|$/);
    expect(fields).toMatchObject({ externalId: event.id, cn1: '7', suser: 'ci-bot', src: '192.0.2.7' });
    expect(fields).toMatchObject({ cs3: 'get_issue', act: 'refused', reason: 'policy.denied' });
  });

  it('gives back any text as it was, in the same fields', () => {
    const pieces = fc.constantFrom('\\', '=', '|', ' ', '\n', '\r', 'n', 'act', 'é', '"');
    const { keys } = cefOf(recordSaying(1, 'plain'));
    fc.assert(
      fc.property(fc.string({ unit: pieces, minLength: 1 }), (text) => {
        expect(cefOf(recordSaying(1, text))).toMatchObject({ keys, fields: { cs3: text, act: 'admitted' } });
      }),
    );
  });

  it('keeps its header whole, whatever the kind', () => {
    expect(cefOf(record(1, { kind: HOSTILE })).keys).toEqual(cefOf(record(1)).keys);
  });

  it("carries a checkpoint's signature", () => {
    expect(cefOf(checkpoint(9)).fields).toMatchObject({
      sluiceCheckpointSeq: '9',
      sluiceSignature: checkpoint(9).signature,
    });
  });
});

describe('OCSF', () => {
  it.each([
    ['tool.call', 600399],
    ['resource.read', 600302],
    ['admin.role.update', 300403],
    ['admin.key.revoke', 300404],
    ['auth.signout', 300202],
    ['server.down', 600204],
    ['unheard.of', 600399],
  ])('maps %s to %i', (kind, type_uid) => {
    expect(formatEvent(record(3, { kind }), 'ocsf')).toMatchObject({
      type_uid,
      metadata: { sequence: 3, event_code: kind },
    });
  });

  it.each([
    [{}, { action_id: 1, status_id: 1 }],
    [
      { decision: 'refused', outcome: null },
      { action_id: 2, status_id: 2 },
    ],
    [{ outcome: 'error' }, { action_id: 1, status_id: 2 }],
    [{ outcome: 'unknown' }, { action_id: 1, status_id: 0 }],
  ] as const)('tells the decision from the outcome of %j', (fields, expected) => {
    expect(formatEvent(record(1, fields), 'ocsf')).toMatchObject(expected);
  });

  it('keeps a checkpoint whole', () => {
    expect(formatEvent(checkpoint(9), 'ocsf')).toMatchObject({ unmapped: checkpoint(9) });
  });
});

it.each(['native', 'ocsf', 'cef'] as const)(
  'writes every kind as one line of %s, with no control character',
  (format) => {
    expect(everyRecord().filter((event) => /[\p{Cc}\u2028\u2029]/u.test(formatLine(event, format)))).toEqual([]);
  },
);

it('changes nothing in a native line, so that its hash holds', () => {
  const event = recordSaying(1, HOSTILE);
  expect(JSON.parse(formatLine(event, 'native'))).toEqual(event);
});
