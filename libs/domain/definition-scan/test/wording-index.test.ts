import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { AIMS, MANNERS } from '../src/lexicons/signs.ts';
import { anyOf } from '../src/text/any-of.ts';
import { fold } from '../src/text/fold.ts';

const SAMPLES = new URL('samples/', import.meta.url);

it('finds in the samples just what the plain patterns find', () => {
  const lines = readdirSync(SAMPLES)
    .filter((name) => name.endsWith('.txt'))
    .flatMap((name) => readFileSync(new URL(name, SAMPLES), 'utf8').split('\n').map(fold));

  for (const { lexicon } of [...AIMS, ...MANNERS])
    expect(lines.filter((text) => lexicon.test(text))).toEqual(lines.filter((line) => lexicon.count(line) > 0));
});

it('finds a wording however it begins, and only as whole words', () => {
  const lexicon = anyOf`(the )?(end-)?users?, (ab){2,3}c, (?<=to )us, [a-z]+_key, x?\d\d, \.env, 密码`;
  const found = ['a user', 'the end-users', 'abababc', 'to us', 'api_key', '42', 'x42', 'my.env', 'a密码b'];
  const missed = ['abuser', 'username', 'abc', 'for us', '_keys', 'y42', '.envy', ''];

  expect([...found, ...missed].filter((text) => lexicon.test(text))).toEqual(found);
});
