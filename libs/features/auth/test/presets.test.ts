import { describe, expect, it } from 'vitest';
import { isEmailVerified } from '../src/identities/claims.ts';
import { presetOf, speaksFor } from '../src/presets/presets.ts';

const [ONE, TWO] = ['72f988bf-86f1-41af-91ab-2d7cd011db47', '9188040d-6c67-4c5b-b112-36a304b66dad'];

describe("an issuer's URL", () => {
  it.each([
    ['https://accounts.google.com', 'google'],
    [`https://login.microsoftonline.com/${ONE}/v2.0`, 'entra'],
    [`https://sts.windows.net/${ONE}/`, 'entra'],
    ['https://acme.okta.com', 'okta'],
    ['https://login.example.com/oauth2/default', 'okta'],
    ['https://acme.eu.auth0.com/', 'auth0'],
    ['https://cognito-idp.eu-west-1.amazonaws.com/eu-west-1_AbCdEfGhI', 'cognito'],
    ['https://login.example.com/auth/realms/company', 'keycloak'],
    ['https://accounts.google.com.example.com', undefined],
  ])('%s has the preset %s', (issuer, preset) => {
    expect(presetOf({ issuer })).toBe(preset);
  });

  it.each([
    ['https://acme.okta.com', 'https://acme.okta.com/oauth2/aus1a2b3c', true],
    [`https://login.microsoftonline.com/${ONE}/v2.0`, `https://sts.windows.net/${ONE}/`, true],
    [`https://login.microsoftonline.com/${ONE}/v2.0`, `https://sts.windows.net/${TWO}/`, false],
    ['https://acme.okta.com', 'https://other.okta.com/oauth2/default', false],
    ['https://login.example.com/realms/a', 'https://login.example.com/realms/b', false],
  ])('%s shares its people with %s: %s', (issuer, other, isShared) => {
    expect(speaksFor({ issuer }, other)).toBe(isShared);
  });
});

it('reads a verified email however it is spelled, and nothing else as one', () => {
  for (const name of ['email_verified', 'xms_edov']) {
    for (const yes of [true, 'true', 'True', '1', 1]) expect(isEmailVerified({ [name]: yes })).toBe(true);
    for (const no of [false, 'false', '0', 0, '', ['true']]) expect(isEmailVerified({ [name]: no })).toBe(false);
  }
  expect(isEmailVerified({ email_verified: null })).toBeUndefined();
});
