import { randomUUID } from 'node:crypto';

// Every call needs both of these. Spelling a whole date and a 48-bit number took 2% of the gateway's profile under
// `npm run bench -- calls`, so the part that seldom changes is kept.

const second = { number: NaN, text: '' };
const highBits = { number: NaN, text: '' };

/** The same as `toISOString`. */
export function isoTime(ms: number): string {
  const number = Math.floor(ms / 1000);
  if (number !== second.number) Object.assign(second, { number, text: new Date(ms).toISOString().slice(0, -4) });
  return `${second.text}${String(ms % 1000).padStart(3, '0')}Z`;
}

/** Ids are ordered by time, so that their index grows at one end. */
export function uuidV7(ms: number): string {
  const number = Math.floor(ms / 2 ** 16);
  if (number !== highBits.number) Object.assign(highBits, { number, text: number.toString(16).padStart(8, '0') });
  return `${highBits.text}-${(ms & 0xffff).toString(16).padStart(4, '0')}-7${randomUUID().slice(15)}`;
}
