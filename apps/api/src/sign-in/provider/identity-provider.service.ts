import { Injectable } from '@nestjs/common';
import { recordable } from '@sluice/audit';
import {
  encryptProvider,
  loadProvider,
  ProviderClient,
  providerFault,
  type ProviderSettings,
  rescheduleConfirmations,
} from '@sluice/auth';
import { type IdentityProvider, type IdentityProviderSpec, Problem } from '@sluice/contracts';
import { Egress } from '@sluice/egress';
import { Settings } from '@sluice/installation';
import { Keyring } from '@sluice/secrets';
import type { ChangeScope } from '@sluice/tenants';
import type { Actor } from '../../auth/actor.ts';
import { isSameJson } from '../../http/same-json.ts';
import type { Versioned } from '../../http/versioned.ts';
import { ResourceStore } from '../../writes/resource-store.ts';
import type { Resource } from '../../writes/resource.ts';
import { checkMapping } from './check-mapping.ts';
import { redirectUriOf } from './single-sign-on.ts';

@Injectable()
export class IdentityProviderService {
  private readonly provider: Resource<{ settings: ProviderSettings; revision: number }, IdentityProvider> = {
    noun: 'identity_provider',
    about: { target: 'identity-provider' },
    missing: () => new Problem('resource.not_found', 'The tenant has no identity provider.'),
    find: async ({ tx, tenant }) => ({ current: await loadProvider(tx, this.keyring, tenant.id) }),
    present: ({ settings }) => this.present(settings),
  };

  constructor(
    private readonly store: ResourceStore,
    private readonly keyring: Keyring,
    private readonly egress: Egress,
    private readonly installation: Settings,
  ) {}

  get(caller: Actor): Promise<Versioned<IdentityProvider>> {
    return this.store.get(caller, this.provider);
  }

  async put(caller: Actor, spec: IdentityProviderSpec): Promise<Versioned<IdentityProvider>> {
    await this.checkIssuer(spec);
    return this.store.put(caller, this.provider, async (scope, { current }, record) => {
      const { tx, tenant, keys, version: revision } = scope;
      await checkMapping(tx, caller, spec);
      const before = current?.settings;
      const isSameClient = before?.issuer === spec.issuer && before.clientId === spec.clientId;
      const clientSecret = spec.clientSecret ?? (isSameClient ? before.clientSecret : undefined);
      if (!clientSecret) throw Problem.at('clientSecret', 'request.invalid', 'Needed for a new issuer or client.');
      const settings = { ...spec, clientSecret };
      if (current && isSameJson(before, settings)) return undefined;

      const where = { tenantId: tenant.id };
      const data = { sealed: encryptProvider(keys.storage, settings), revision };
      await tx.identityProvider.upsert({ where, create: { ...where, ...data }, update: data });
      if (isSameClient) await rescheduleConfirmations(tx, tenant.id, spec.recheckMinutes);
      else await endLogins(scope);
      record(this.present(settings));
      return { settings, revision };
    });
  }

  remove(caller: Actor): Promise<void> {
    return this.store.remove(caller, this.provider, async (scope) => {
      await scope.tx.identityProvider.delete({ where: { tenantId: scope.tenant.id } });
      await endLogins(scope);
    });
  }

  private async checkIssuer(spec: IdentityProviderSpec): Promise<void> {
    const objection = await this.egress.objectionTo(new URL(spec.issuer));
    if (objection) throw Problem.at('issuer', 'egress.denied', objection);
    try {
      // Discovery sends no secret.
      await ProviderClient.discover(this.egress, { ...spec, clientSecret: '' });
    } catch (error) {
      throw Problem.at('issuer', 'request.invalid', `OpenID discovery failed: ${recordable(providerFault(error))}`);
    }
  }

  private present({ clientSecret: _, ...shown }: ProviderSettings): IdentityProvider {
    return { ...shown, redirectUri: redirectUriOf(this.installation) };
  }
}

/** Nothing that rests on the old way of signing in outlasts it. Passwords go too, or they would let in again whoever a provider has removed. */
async function endLogins({ tx, tenant: { id: tenantId } }: ChangeScope): Promise<void> {
  await tx.key.deleteMany({ where: { tenantId, kind: 'login' } });
  await tx.confirmation.deleteMany({ where: { tenantId } });
  await tx.password.deleteMany({ where: { tenantId } });
  await tx.principal.updateMany({ where: { tenantId, lapsed: true }, data: { lapsed: false } });
}
