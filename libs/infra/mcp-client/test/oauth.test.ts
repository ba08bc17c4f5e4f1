import type { Egress } from '@sluice/egress';
import { MockAgent } from 'undici';
import { describe, expect, it } from 'vitest';
import { readChallenge } from '../src/oauth/challenge.ts';
import { reachesDocument } from '../src/oauth/document-reach.ts';
import { presetOf, withPreset } from '../src/oauth/presets.ts';
import { standardTokenAnswer } from '../src/oauth/token-answer.ts';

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

// These are addresses, so that no name is looked up, and the mock dials nothing.
it.each([
  ['https://sluice.internal', 'https://203.1.1.1', 200, false],
  ['https://10.0.0.1', 'https://203.1.1.1', 200, false],
  ['https://203.1.1.2', 'https://203.1.1.1', 200, true],
  ['https://203.1.1.2', 'https://203.1.1.1', 400, false],
  ['https://10.0.0.1', 'https://issuer.internal', 200, true],
])('the document of %s is within reach of %s, which answers %i: %s', async (publicUrl, issuer, status, reaches) => {
  const dispatcher = new MockAgent();
  dispatcher.disableNetConnect();
  dispatcher.get(issuer).intercept({ path: '/authorize' }).reply(status, '');
  expect(await reachesDocument({ dispatcher } as Egress, publicUrl, `${issuer}/authorize`)).toBe(reaches);
});
