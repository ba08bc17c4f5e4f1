import { isSameIssuer, ProviderClient, providerFault, type ProviderSettings } from '@sluice/auth';
import { type IdentityProviderSpec, Problem } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';

/** Discovery for settings that an administrator has just given, which fails at the field that is wrong. */
export async function discoverProvider(egress: Egress, spec: IdentityProviderSpec): Promise<ProviderClient> {
  const objection = await egress.objectionTo(new URL(spec.issuer));
  if (objection) throw Problem.at('issuer', 'egress.denied', objection);
  return ProviderClient.discover(egress, { ...spec, clientSecret: spec.clientSecret ?? '' }).catch((error: unknown) => {
    throw Problem.at('issuer', 'request.invalid', `OpenID discovery failed: ${providerFault(error)}`);
  });
}

export function isSameClient(spec: IdentityProviderSpec, stored: ProviderSettings | undefined): boolean {
  return stored !== undefined && isSameIssuer(stored.issuer, spec.issuer) && stored.clientId === spec.clientId;
}

/** The stored secret is only ever sent to the issuer that it was given for. */
export function withSecret(spec: IdentityProviderSpec, stored: ProviderSettings | undefined): ProviderSettings {
  const clientSecret = spec.clientSecret ?? (isSameClient(spec, stored) ? stored!.clientSecret : undefined);
  if (!clientSecret) throw Problem.at('clientSecret', 'request.invalid', 'Needed for a new issuer or client.');
  return { ...spec, clientSecret };
}
