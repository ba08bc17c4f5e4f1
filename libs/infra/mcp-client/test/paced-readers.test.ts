import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '@sluice/contracts';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { eventReader } from '../src/http/body-reader.ts';
import { PacedEventReader } from '../src/http/paced-readers.ts';
import { readLargeText, readMessages } from '../src/http/read-messages.ts';
import { SilenceTimer } from '../src/http/silence-timer.ts';

const SIZES = [0, 10, LIMITS.promptBytes, LIMITS.inlineBytes];

it('gives the events of a stream in order, whatever their sizes, line ends and chunks', async () => {
  const event = fc.record({ size: fc.constantFrom(...SIZES), hasComment: fc.boolean() });
  const cuts = fc.array(fc.oneof(fc.integer({ min: 1, max: 40 }), fc.constant(65_536)), { maxLength: 30 });
  await fc.assert(
    fc.asyncProperty(
      fc.array(event, { maxLength: 5 }),
      fc.constantFrom('\n', '\r\n', '\r'),
      cuts,
      async (events, end, sizes) => {
        const frames = events.map(({ size, hasComment }, at) => {
          const json = JSON.stringify({
            jsonrpc: '2.0',
            method: 'notifications/message',
            params: { at, pad: 'é'.repeat(size) },
          });
          return `${hasComment ? `: alive${end}` : ''}event: message${end}data: ${json}${end}${end}`;
        });
        const seen = [];
        let held = 0;
        const take = (messages) => seen.push(...messages.map(({ params }) => [params.at, params.pad.length]));
        const intake = {
          add: (bytes) => void (held += bytes),
          release: () => (held = 0),
          nextTurn: () => setImmediate(),
          readLarge: async (text) => readLargeText(text),
        };
        const small = eventReader(({ data }) => take(readMessages(data)));
        const reader = new PacedEventReader(small, { intake: () => intake, onLarge: take, isAnswered: () => false });

        let rest = Buffer.from(frames.join(''));
        for (let at = 0; rest.length > 0; rest = rest.subarray(sizes[at++] ?? 65_536))
          await reader.write(rest.subarray(0, sizes[at] ?? 65_536));

        expect(seen).toEqual(events.map(({ size }, at) => [at, size]));
        expect(held).toBe(0);
      },
    ),
    { seed: 1, numRuns: 60 },
  );
});

it('does not time a server out while Sluice keeps its answer waiting', async () => {
  const events = [];
  const timedOut = new Promise((resolve) => {
    const timer = new SilenceTimer(Infinity, resolve);
    timer.restart(1);
    timer.excuse(sleep(60).then(() => void events.push('went on')));
  });
  await timedOut;

  expect(events).toEqual(['went on']);
});
