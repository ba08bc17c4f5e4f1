import type { OAuthOverrides, OAuthPreset } from '@sluice/contracts';

/** The known habits of one provider's authorization server. */
export interface Preset {
  readonly hosts: readonly string[];
  readonly overrides?: OAuthOverrides;
  /** Whether metadata that was found at `named` may call its issuer `found`. */
  readonly isAlias?: (named: URL, found: URL) => boolean;
  /** The paths of its endpoints below the issuer, for where it publishes no metadata. */
  readonly paths?: { readonly authorization: string; readonly token: string };
  /** Whether to ask for `offline_access`, whatever the metadata lists. */
  readonly offlineAccess?: boolean;
  /** The `prompt` of every sign-in. */
  readonly prompt?: string;
  /** Parameters that every sign-in has. */
  readonly params?: Readonly<Record<string, string>>;
  readonly scopeSeparator?: string;
  readonly repeatsScopesOnRefresh?: boolean;
  readonly wantsTokenEndpointAsAudience?: boolean;
}

const sameOrigin = (named: URL, found: URL) => named.origin === found.origin;

const PRESETS: Readonly<Record<OAuthPreset, Preset>> = {
  github: {
    hosts: ['github.com'],
    overrides: { assumePkce: true, authMethod: 'client_secret_post' },
    isAlias: sameOrigin,
    paths: { authorization: '/authorize', token: '/access_token' },
    offlineAccess: false,
    prompt: 'select_account',
  },
  google: {
    hosts: ['accounts.google.com'],
    offlineAccess: false,
    // Google gives a refresh token only for offline access, and only when the person has just consented.
    params: { access_type: 'offline' },
    prompt: 'select_account consent',
    wantsTokenEndpointAsAudience: true,
  },
  microsoft: {
    hosts: ['login.microsoftonline.com', 'login.microsoftonline.us', 'login.partner.microsoftonline.cn'],
    overrides: { assumePkce: true, omitResource: true, authMethod: 'client_secret_post' },
    // The metadata of `common`, `organizations` or a domain names `{tenantid}` or the tenant's id instead.
    isAlias: sameOrigin,
    offlineAccess: true,
    // Entra takes one value. `consent` would stop everyone whose organization lets only administrators consent.
    prompt: 'select_account',
    // Without them, the new token may be for another API.
    repeatsScopesOnRefresh: true,
  },
  slack: {
    hosts: ['slack.com', 'mcp.slack.com'],
    overrides: { assumePkce: true, authMethod: 'client_secret_post' },
    isAlias: (named, found) => named.host === `mcp.${found.host}`,
    offlineAccess: false,
    // Slack's own page offers the workspaces, and it documents no `prompt`.
    prompt: '',
    scopeSeparator: ',',
  },
  atlassian: {
    hosts: ['auth.atlassian.com', 'mcp.atlassian.com'],
    isAlias: (named, found) => sameOrigin(named, found) || found.host === `cf.${named.host}`,
    offlineAccess: true,
    prompt: 'consent',
  },
  none: { hosts: [] },
};

export function presetOf({ preset = 'none' }: OAuthOverrides = {}): Preset {
  return PRESETS[preset];
}

/** Fills in the preset, which unless it is given is that of the issuer's host, and the overrides that it stands for. */
export function withPreset(given: OAuthOverrides, { host }: URL): OAuthOverrides {
  const names = Object.keys(PRESETS) as OAuthPreset[];
  const preset = given.preset ?? names.find((name) => PRESETS[name].hosts.includes(host));
  return { ...presetOf({ preset }).overrides, ...given, preset };
}
