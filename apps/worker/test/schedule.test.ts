import { hash } from 'node:crypto';
import { expect, it } from 'vitest';
import { nextListing } from '../src/indexing/schedule.ts';

const PERIOD_MS = 300_000;
const START_MS = Date.UTC(2026, 0, 1);
const SERVERS = Array.from({ length: 1000 }, (_, at) => ({ id: hash('md5', `${at}`), target: { kind: 'url' } }));

/** Each listing ends a second after it is due. */
const after = (server, nowMs) => nextListing(server, PERIOD_MS, undefined, nowMs).getTime() + 1000;

it('lists a server again within the period, and not at once', () => {
  const delays = SERVERS.map((server) => after(server, START_MS) - 1000 - START_MS);

  expect(Math.min(...delays)).toBeGreaterThanOrEqual(PERIOD_MS / 4);
  expect(Math.max(...delays)).toBeLessThanOrEqual(PERIOD_MS);
});

it('spreads servers that began together over the whole period, and then lists each once in it', () => {
  const perTenth = Array(10).fill(0);
  for (const server of SERVERS) {
    const settledMs = after(server, after(server, START_MS));
    perTenth[Math.floor((10 * (settledMs % PERIOD_MS)) / PERIOD_MS)]++;
    expect(after(server, settledMs) - settledMs).toBe(PERIOD_MS);
  }

  expect(Math.max(...perTenth)).toBeLessThan(130);
});
