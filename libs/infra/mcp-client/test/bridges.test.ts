import { SecretKey } from '@sluice/secrets';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Bridges, encodeFrames, FRAME, FrameReader } from '../src/index.ts';

it('sends a server to the same bridge as before when one is added, or else to the new one', () => {
  const target = { kind: 'command', command: 'server', args: [], env: {} };
  const ticket = { tenantId: 'acme', revision: 1, holder: null, target };
  const hostsAmong = (...urls) => {
    const bridges = new Bridges(urls, SecretKey.generate(), { allow: [], services: [] });
    return Array.from({ length: 60 }, (_, n) => bridges.routeTo({ ...ticket, serverId: `server ${n}` }).url.host);
  };
  const before = hostsAmong('http://a', 'http://b');
  const after = hostsAmong('http://c', 'http://b', 'http://a');
  expect(new Set(after.filter((host, n) => host !== before[n]))).toEqual(new Set(['c']));
});

it('reads the frames that were written, wherever their bytes are split', () => {
  const frame = fc.record({
    type: fc.constantFrom(...Object.values(FRAME)),
    id: fc.nat(),
    payload: fc.string({ unit: 'grapheme' }),
  });
  const splits = fc.property(fc.array(frame), fc.array(fc.nat(300)), (frames, cuts) => {
    const read = [];
    const reader = new FrameReader((type, id, payload) => read.push({ type, id, payload: payload.toString() }));
    const bytes = encodeFrames(frames);
    const edges = [0, ...cuts.toSorted((a, b) => a - b)];
    edges.forEach((from, index) => reader.write(bytes.subarray(from, edges[index + 1])));
    expect(read).toEqual(frames);
  });
  fc.assert(splits, { seed: 20260728 });
});
