import type { ClaimMapping, IdentityPreset } from '@sluice/contracts';

export type IssuerMapping = ClaimMapping & { readonly issuer: string };

/** The path of a custom authorization server, which Okta has under a company's own domain too. */
const OKTA_SERVER = /\/oauth2\/(default|aus\w+)$/;

const HOSTS: readonly (readonly [IdentityPreset, RegExp])[] = [
  ['google', /^accounts\.google\.com$/],
  [
    'entra',
    /^(login\.microsoftonline\.(com|us)|login\.partner\.microsoftonline\.cn|sts\.windows\.net|.+\.ciamlogin\.com)$/,
  ],
  ['okta', /\.(okta|oktapreview|okta-emea|okta-gov)\.com$/],
  ['auth0', /\.auth0\.com$/],
  ['cognito', /^(issuer-)?cognito-idp\.[\w-]+\.amazonaws\.com$/],
];

export function presetOf({ preset, issuer }: Pick<IssuerMapping, 'preset' | 'issuer'>): IdentityPreset | undefined {
  if (preset) return preset;
  const { hostname, pathname } = new URL(issuer);
  if (OKTA_SERVER.test(pathname)) return 'okta';
  if (/\/realms\/[^/]+$/.test(pathname)) return 'keycloak';
  return HOSTS.find(([, host]) => host.test(hostname))?.[0];
}

/**
 * Names the set of people that an issuer speaks for. An Okta organisation's servers share theirs, as do the two versions
 * of an Entra tenant. It goes by the URL alone, so that no setting lets one issuer speak for another's people.
 */
export function directoryOf(issuer: string): string {
  return withoutRootSlash(issuer)
    .replace(OKTA_SERVER, '')
    .replace(/(\/[\da-f-]{36})\/(v2\.0)?$/, '$1')
    .replace(/^https:\/\/sts\.windows\.net\//, 'https://login.microsoftonline.com/');
}

/** Whether a provider or a trusted issuer may bring the person who is linked to `issuer`. */
export function speaksFor(mapping: { readonly issuer: string } | undefined, issuer: string | null): boolean {
  return mapping !== undefined && issuer !== null && directoryOf(mapping.issuer) === directoryOf(issuer);
}

/** Auth0's issuer ends in a slash, which people leave out. At the root, it makes no other URL. */
export function isSameIssuer(one: string, other: string): boolean {
  return withoutRootSlash(one) === withoutRootSlash(other);
}

function withoutRootSlash(issuer: string): string {
  return issuer.replace(/^(https?:\/\/[^/]+)\/$/, '$1');
}
