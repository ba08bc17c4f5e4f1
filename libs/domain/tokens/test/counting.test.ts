import { countTokens as o200k } from 'gpt-tokenizer/encoding/o200k_base';
import { describe, expect, it } from 'vitest';
import { countTokens, estimateTokens, resultTokens } from '../src/index.ts';

const PROSE = 'The sluice holds back 1,200 m³ of water, "Schleuse" in German and 水門 in Japanese.\n';

describe('tokens', () => {
  it('are the o200k count', () => {
    expect(countTokens(PROSE.repeat(50))).toBe(o200k(PROSE.repeat(50)));
  });

  it("are counted for the tokenizer's own markers as for any text", () => {
    expect(countTokens('<|endoftext|>')).toBeGreaterThan(1);
  });

  it.each(['a', ' ', '='])('are counted for a huge run of %j', (character) => {
    expect(countTokens(character.repeat(500_000))).toBeGreaterThan(1000);
  });

  it('of a long text are estimated closely', () => {
    expect(estimateTokens(PROSE.repeat(2000)) / countTokens(PROSE.repeat(2000))).toBeCloseTo(1, 1);
  });

  it('of a result are those of its larger form, and not of its base64', () => {
    const text = { type: 'text', text: PROSE };
    const image = (length) => resultTokens({ content: [{ type: 'image', data: 'A'.repeat(length) }] });

    expect(resultTokens({ content: [text, text], structuredContent: { a: 1 } })).toBe(2 * o200k(PROSE));
    expect(resultTokens({ content: [], structuredContent: { a: 1 } })).toBe(o200k('{"a":1}'));
    expect(image(1_000_000)).toBe(image(4));
  });
});
