import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readSecrets } from '../src/config/read-secrets.ts';

const read = (text: string) => readSecrets('.env', text, new Set(['KEY'])).get('KEY');

it.each([
  ['KEY=key#1', 'key#1'],
  ['KEY=#1', '#1'],
  ['A=1\rKEY=key\rB=2\r', 'key'],
  ['# Mine\r\n\r\nexport KEY = a=b== \r\nB=2', 'a=b=='],
  ['KEY=Bearer a$b\\n"c"', 'Bearer a$b\\n"c"'],
  ['\u00A0KEY=\u00A0key\u00A0', 'key'],
  ['KEY="a #b" # a note', 'a #b'],
  ['KEY="a\\nb"', 'a\nb'],
  [`KEY='a\\n"b'`, 'a\\n"b'],
  ['KEY="-----BEGIN\r\nYQ==\r\n\r\n# b\r\n-----END"\r\nB=2', '-----BEGIN\nYQ==\n\n# b\n-----END'],
  ['OTHER=1 # a note\nKEY=old\nKEY=new', 'new'],
])('reads all of %j', (text, value) => {
  expect(read(text)).toBe(value);
});

it.each([
  ['KEY=hush #1', 2],
  ['KEY="hush\\"more"', 2],
  ['KEY="hush\\" #more"', 2],
  [`KEY='hush'more`, 2],
  ['KEY="hush\nB=2', 2],
  ['B="open\nKEY="hush"', 2],
  ['KEY=“hush”', 2],
  ['KEY=hu\u200Bsh', 2],
  ['KEY=hush\nbW9yZQ==', 2],
  ['KEY=-----BEGIN\nhush+/\n-----END', 3],
  ['KEY: hush', 2],
])('refuses %j with its line, and quotes no value', (text, line) => {
  expect(() => read(`A=1\n${text}`)).toThrow(new RegExp(`^\\.env, line ${line}: (?!.*hush)`));
});

it('gives any value without quotes whole, or refuses it', async () => {
  const refusal = expect.stringContaining('line 1');
  const value = fc.string({ unit: fc.constantFrom(...'a#= \\$"\'`\t\u2028'.split('')) }).map((text) => `a${text}z`);
  const outcome = async (text) => read(`KEY=${text}`);
  await fc.assert(
    fc.asyncProperty(value, async (text) => {
      const expected = /\s#/.test(text) ? refusal : text;
      expect(await outcome(text).catch(({ message }) => message)).toEqual(expected);
    }),
  );
});
