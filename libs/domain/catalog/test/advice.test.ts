import { LIMITS } from '@sluice/contracts';
import { expect, it } from 'vitest';
import { adviceOn } from '../src/advice.ts';

const GOOD = 'Finds mail. Use this when the user asks about a message.';

it.each([
  [GOOD, { query: { type: 'string', description: 'Words.' }, filter: { $ref: '#/$defs/filter' } }, 90, []],
  [' ', {}, 90, ['description.missing']],
  ['Finds mail.', {}, 90, ['description.no_when']],
  [GOOD, { query: { enum: ['a'] } }, 90, ['parameters.undescribed']],
  [GOOD, { query: { description: 'Words.' } }, 90, ['parameters.untyped']],
  [GOOD, { query: true }, 90, ['parameters.undescribed', 'parameters.untyped']],
  [GOOD, {}, LIMITS.advisedToolTokens + 1, ['definition.oversized']],
])('advises on %j with %j', (description, properties, tokens, codes) => {
  expect(adviceOn({ shown: { description, inputSchema: { properties } }, tokens }).map(({ code }) => code)).toEqual(
    codes,
  );
});
