import { LIMITS } from '@sluice/contracts';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { toFrame } from '../src/transports/syslog-message.ts';
import { HOSTILE, recordSaying } from './events.ts';

const RUNS = { seed: 7420, numRuns: 200 };
const texts = fc.string({ unit: fc.constantFrom(...Array.from(HOSTILE), '\uD800'), minLength: 1, maxLength: 40 });
const RFC_5424 = /^(\d+) (<1\d\d>1 \S+ - sluice - [!-~]{1,32} \[meta sequenceId="(\d+)"\] (.+))$/;

it.each(['native', 'ocsf', 'cef'])('frames a record in %s as one message of one line, whatever it says', (format) => {
  fc.assert(
    fc.property(texts, fc.integer({ min: 1, max: 2 ** 40 }), fc.nat(3), (text, seq, quarters) => {
      const detail = { filler: 'é'.repeat((LIMITS.syslogMessageBytes * quarters) / 4) };
      const event = { ...recordSaying(seq, text), kind: text, detail };
      const frame = toFrame(event, { format, framing: 'octet-counting' }).toString();
      // JSON leaves these two as they are, and syslog gives them no meaning.
      const [, length, message, sequenceId] = RFC_5424.exec(frame.replaceAll(/[\u2028\u2029]/g, '…'));

      expect(Number(length)).toBe(Buffer.byteLength(message));
      expect(Number(length)).toBeLessThanOrEqual(LIMITS.syslogMessageBytes);
      expect(
        toFrame(event, { format })
          .toString()
          .split(/[\r\n]/),
      ).toEqual([frame.slice(length.length + 1), '']);
      expect(Number(sequenceId)).toSatisfy((id) => id >= 1 && id < 2 ** 31);
      expect(frame.includes('\0') || frame.includes('\u001B')).toBe(false);
    }),
    RUNS,
  );
});
