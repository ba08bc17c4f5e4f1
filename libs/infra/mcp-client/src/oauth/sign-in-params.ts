import type { DescribedIssuer } from './discover.ts';
import { presetOf } from './presets.ts';

const OFFLINE = 'offline_access';

/** The parameters of a sign-in that differ from one authorization server to the next. */
export function signInParams(
  issuer: DescribedIssuer,
  scopes: readonly string[],
  choosesAccount: boolean,
): Record<string, string> {
  const { metadata, overrides } = issuer;
  const preset = presetOf(overrides);
  // Alone, `offline_access` would take the place of the scopes that the issuer gives by default.
  const offline = scopes.length > 0 && (preset.offlineAccess ?? metadata.scopes_supported?.includes(OFFLINE));
  const offered = metadata.prompt_values_supported;
  // Every OpenID provider knows `login`, and many refuse a `select_account` that they don't list.
  const choice = offered ? ['select_account', 'login'].find((value) => offered.includes(value)) : 'login';
  // OpenID Connect ignores `offline_access` without `consent`.
  const consent = offline && (offered?.includes('consent') ?? true) && 'consent';
  const prompt = preset.prompt ?? [choosesAccount && choice, consent].filter(Boolean).join(' ');
  return {
    ...scopeParam(issuer, offline ? [...scopes, OFFLINE] : scopes),
    ...(prompt && { prompt }),
    ...preset.params,
    ...overrides?.authorizationParams,
  };
}

export function scopeParam({ overrides }: DescribedIssuer, scopes: readonly string[]): Record<string, string> {
  return scopes.length > 0 ? { scope: [...new Set(scopes)].join(presetOf(overrides).scopeSeparator ?? ' ') } : {};
}
