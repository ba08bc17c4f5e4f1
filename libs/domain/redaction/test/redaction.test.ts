import { MaskKind } from '@sluice/contracts';
import { expect, it } from 'vitest';
import { findCredential, maskJson, maskResult } from '../src/index.ts';

const ALL = MaskKind.options;
// The token is put together here, so that no secret scanner takes this file for a leak.
const TOKEN = `ghp_${'a1'.repeat(18)}`;
const PEM = ['BEGIN', 'END'].map((edge) => `-----${edge} RSA PRIVATE KEY-----`).join(`\n${'MIIE1'.repeat(40)}\n`);

const FOUND = [
  ['credential', TOKEN],
  ['credential', `AKIA${'A1'.repeat(8)}`],
  ['credential', `eyJ${'a'.repeat(20)}.eyJ${'b'.repeat(20)}.${'c'.repeat(20)}`],
  ['credential', PEM],
  ['email', 'ann.lee+x@mail.example.com'],
  ['phone', '+44 20 7946 0958'],
  ['phone', '(415) 555-0132'],
  ['card', '4111 1111 1111 1111'],
  ['card', '378282246310005'],
  ['iban', 'DE89 3704 0044 0532 0130 00'],
  ['iban', 'GB82WEST12345698765432'],
  ['ssn', '123-45-6789'],
  ['ip', '192.0.2.17'],
  ['ip', '2001:db8::8a2e:370:7334'],
];

it.each(FOUND)('masks a %s, also inside JSON text, which stays JSON (%#)', (kind, secret) => {
  const mask = `MASKED_${kind.toUpperCase()}${kind === 'email' ? '@masked.invalid' : ''}`;
  expect(maskJson(`See ${secret}.`, ALL)).toEqual({ value: `See ${mask}.`, counts: { [kind]: 1 } });
  expect(JSON.parse(maskJson(JSON.stringify(`See\n${secret}\n`), ALL).value)).toBe(`See\n${mask}\n`);
  expect(
    maskJson(
      secret,
      ALL.filter((other) => other !== kind),
    ).counts,
  ).toBeUndefined();
});

it('knows a credential by what stands before it', () => {
  const value = 'x9'.repeat(12);
  const given = [`postgres://app:hunter2@db`, `Bearer ${value}`, `API_KEY="${value}"`, { clientSecret: value }];
  expect(maskJson(given, ALL).value).toEqual([
    'postgres://app:MASKED_CREDENTIAL@db',
    'Bearer MASKED_CREDENTIAL',
    'API_KEY="MASKED_CREDENTIAL"',
    { clientSecret: 'MASKED_CREDENTIAL' },
  ]);
});

it.each([
  '4111 1111 1111 1112',
  'DE89 3704 0044 0532 0130 01',
  '1766683739000 at 2026-12-25T17:28:59.123+01:00',
  '550e8400-e29b-41d4-a716-446655440000',
  'react@19.3.1 and 1.2.3.4.5 and 999.1.1.1',
  'password = process.env.DATABASE_PASSWORD',
  'postgres://app:${PASSWORD}@db',
  'std::vector, task-management-for-a-very-long-kebab-name',
])('leaves %s', (text) => {
  expect(maskJson(text, ALL)).toEqual({ value: text, counts: undefined });
});

it('masks keys, numbers and text blobs, and leaves what is binary or goes back to the server', () => {
  const blob = (text) => ({ mimeType: 'text/plain', blob: Buffer.from(text).toString('base64') });
  const kept = { requestState: TOKEN, content: [{ type: 'image', data: `/${TOKEN}` }] };
  const { value, counts } = maskResult(
    {
      ...kept,
      contents: [blob(`é ${TOKEN}`)],
      structuredContent: { 'a@a.test': 4111111111111111, 'b@a.test': 2, type: 'image', data: TOKEN },
    },
    ALL,
  );
  expect(value).toEqual({
    ...kept,
    contents: [blob('é MASKED_CREDENTIAL')],
    structuredContent: {
      'MASKED_EMAIL@masked.invalid_1': 'MASKED_CARD',
      'MASKED_EMAIL@masked.invalid_2': 2,
      type: 'image',
      data: 'MASKED_CREDENTIAL',
    },
  });
  expect(counts).toEqual({ credential: 2, email: 2, card: 1 });
});

it('names where a credential is, without repeating it', () => {
  expect(findCredential({ a: 1, b: [{ c: `x ${TOKEN}` }] })).toEqual(['b', '0', 'c']);
  expect(findCredential({ [TOKEN]: 1 })).toEqual(['MASKED_CREDENTIAL']);
  expect(findCredential({ to: 'ann@a.test' })).toBeUndefined();
});

// In quadratic time, any one of these would outlast the test's timeout.
it.each(['a', 'a.', 'a@', '4', '4 ', 'eyJ-', '://a:', 'secret=', 'abcd:', '-----BEGIN PRIVATE KEY-----'])(
  'gets through half a megabyte of %s',
  (unit) => {
    expect(maskJson(unit.repeat(500_000 / unit.length), ALL).value.length).toBeGreaterThan(0);
  },
);
