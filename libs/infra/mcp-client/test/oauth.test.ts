import type { Egress } from '@sluice/egress';
import { describe, expect, it, vi } from 'vitest';
import { readChallenge } from '../src/oauth/challenge.ts';
import { reachesDocument } from '../src/oauth/document-reach.ts';
import { presetOf, withPreset } from '../src/oauth/presets.ts';
import { standardTokenAnswer } from '../src/oauth/token-answer.ts';

// Nothing here resolves a name or opens a socket.
const ADDRESSES = vi.hoisted(() => ({
  'sluice.example.com': '10.1.2.3',
  'open.example.com': '8.8.8.8',
  'issuer.example.com': '8.8.4.4',
}));
vi.mock('@sluice/egress', async (original) => ({
  ...(await original()),
  resolveHost: async (name) => [ADDRESSES[name]],
}));
vi.mock('../src/http/guarded-fetch.ts', () => ({ guardedFetch: () => async () => new Response() }));

describe('the preset of an issuer', () => {
  it.each([
    ['https://github.com/login/oauth', 'github', 'https://github.com'],
    ['https://accounts.google.com/', 'google', undefined],
    ['https://login.microsoftonline.com/common/v2.0', 'microsoft', 'https://login.microsoftonline.com/{tenantid}/v2.0'],
    ['https://mcp.slack.com', 'slack', 'https://slack.com'],
    ['https://mcp.atlassian.com/', 'atlassian', 'https://cf.mcp.atlassian.com'],
    ['https://auth.atlassian.com/VCeDsk8Z', 'atlassian', 'https://auth.atlassian.com'],
    ['https://github.com.example.com', undefined, undefined],
  ])('%s is %s, and takes only its own other name', (named, preset, alias) => {
    const overrides = withPreset({}, new URL(named));
    const takes = (found) => Boolean(found && presetOf(overrides).isAlias?.(new URL(named), new URL(found)));
    expect([overrides.preset, takes(alias), takes('https://other.example')]).toEqual([preset, Boolean(alias), false]);
  });

  it('gives way to an override, and to none', () => {
    const entra = new URL('https://login.microsoftonline.com/common/v2.0');
    expect(withPreset({ omitResource: false }, entra)).toMatchObject({ omitResource: false, assumePkce: true });
    expect(withPreset({ preset: 'none' }, entra)).toEqual({ preset: 'none' });
  });
});

describe("a token endpoint's answer", () => {
  const plain = { access_token: 'a', token_type: 'Bearer' };
  it.each([
    [200, 'access_token=a&expires_in=60&scope=', 200, { ...plain, expires_in: 60 }],
    [201, '{"access_token":"a","expires_in":"60","refresh_token":""}', 200, { ...plain, expires_in: 60 }],
    [200, '{"access_token":"a","expires_in":-1,"scope":["x","y"],"id_token":"?"}', 200, { ...plain, scope: 'x y' }],
    [200, '{"access_token":"a","token_type":"mac"}', 200, { ...plain, token_type: 'mac' }],
    [200, 'error=bad_refresh_token', 400, { error: 'bad_refresh_token' }],
    [401, '{"error":{"code":"invalid_grant"}}', 400, { error: 'invalid_grant' }],
    [503, '{"error":"invalid_grant"}', 503, undefined],
    [429, '{"error":"invalid_grant"}', 429, undefined],
  ])('%i %s is read as the standard has it', async (status, body, standardStatus, standard) => {
    const answer = await standardTokenAnswer(new Response(body, { status }), false);
    expect([answer.status, await answer.json().catch(() => undefined)]).toEqual([standardStatus, standard]);
  });
});

it.each([
  ['DPoP algs="ES256", resource_metadata="u"', true],
  ['DPoP algs="ES256", Bearer resource_metadata="u"', false],
  ['Bearer realm="r", DPoP resource_metadata="u"', false],
])('the challenge %s requires DPoP: %s', (header, requiresDpop) => {
  expect(readChallenge(header)).toMatchObject({ resourceMetadata: 'u', requiresDpop });
});

it.each([
  ['https://sluice.internal', 'https://issuer.example.com', false],
  ['https://sluice.example.com', 'https://issuer.example.com', false],
  ['https://open.example.com', 'https://issuer.example.com', true],
  ['https://sluice.example.com', 'https://issuer.internal', true],
])('the document of %s is within reach of %s: %s', async (publicUrl, issuer, reaches) => {
  expect(await reachesDocument({} as Egress, publicUrl, `${issuer}/authorize`)).toBe(reaches);
});
