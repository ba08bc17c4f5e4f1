import { LIMITS } from '@sluice/contracts';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { eventReader } from '../src/http/body-reader.ts';

function reading() {
  const events: string[] = [];
  return { events, reader: eventReader(({ data }) => events.push(data)) };
}

describe('an event stream', () => {
  it.each(['\n', '\r\n', '\r'])('with lines ending in %j gives its events at once, wherever it is split', (ending) => {
    const lines = ['\uFEFFdata: é😀', '', ': comment', 'event: message', 'data: two', 'data: lines', '', ''];
    const bytes = Buffer.from(lines.join(ending));
    const splits = fc.property(fc.array(fc.nat(bytes.length), { maxLength: 60, size: 'max' }), (cuts) => {
      const { events, reader } = reading();
      const edges = [0, ...cuts.toSorted((a, b) => a - b)];
      edges.forEach((from, index) => reader.write(bytes.subarray(from, edges[index + 1])));
      expect(events).toEqual(['é😀', 'two\nlines']);
    });
    fc.assert(splits, { seed: 20260728, numRuns: 300 });
  });

  it('gives a last event that lacks its blank line', () => {
    const { events, reader } = reading();
    reader.write(Buffer.from('data: last'));
    reader.end();
    expect(events).toEqual(['last']);
  });

  it('bounds each event, and not the stream', () => {
    const { events, reader } = reading();
    const half = Buffer.from(`data: ${'x'.repeat(LIMITS.resultBytes / 2)}`);
    for (const chunk of [half, Buffer.from('\n\n'), half, Buffer.from('\n\n'), half]) reader.write(chunk);
    expect(events).toHaveLength(2);
    expect(() => reader.write(half)).toThrow('over the limit');
  });
});
