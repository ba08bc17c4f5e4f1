import { expect, it } from 'vitest';
import { patienceMsOf } from '../src/slow/patience.ts';

function patienceOf({ label = null, prefer, slowCallSeconds = null, progressToken }) {
  return patienceMsOf({
    client: { label, headers: { prefer } },
    caller: { snapshot: { settings: { slowCallSeconds } } },
    request: { params: { _meta: { progressToken } } },
  });
}

it.each([
  ['an unknown client', { label: 'new/1', progressToken: 1 }, 50_000],
  ['a script that names no client', {}, Infinity],
  ['Sluice, which asks for progress', { label: 'sluice/0.1.0', progressToken: 1 }, Infinity],
  ['the Agents SDK, under the name of its server', { label: 'sluice/1.0.0' }, 50_000],
  [
    "a patient client, under the tenant's setting",
    { label: 'opencode/1', progressToken: 1, slowCallSeconds: 20 },
    20_000,
  ],
  ['a request with a preference', { prefer: 'respond-async, wait=90', slowCallSeconds: 20 }, 90_000],
  ['one that prefers not to wait', { prefer: 'wait=0' }, 3000],
  ['one whose preference is no number', { label: 'new/1', prefer: 'wait=long' }, 50_000],
])('gives a handle in time to %s', (_, given, expected) => {
  expect(patienceOf(given)).toBe(expected);
});
