import { loadProvider } from '@sluice/auth';
import { IdentityProviderSpec } from '@sluice/contracts';
import type { Keyring } from '@sluice/secrets';
import type { ConfigSection } from '../../writes/config-section.ts';
import type { IdentityProviderService } from './identity-provider.service.ts';

export const providerSection = (
  provider: IdentityProviderService,
  keyring: Keyring,
): ConfigSection<IdentityProviderSpec> => ({
  place: 'identityProvider',
  schema: IdentityProviderSpec,
  permission: 'settings:write',
  secrets: ['clientSecret'],
  partyOf: ({ issuer, clientId }) => [issuer, clientId],
  async read({ tx, tenant }) {
    const stored = await loadProvider(tx, keyring, tenant.id);
    return stored ? [{ names: [], spec: stored.settings }] : [];
  },
  put: (caller, _, spec) => provider.put(caller, spec),
  remove: (caller) => provider.remove(caller),
});
