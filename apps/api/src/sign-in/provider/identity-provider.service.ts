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
import { Database } from '@sluice/database';
import { Egress } from '@sluice/egress';
import { Settings } from '@sluice/installation';
import { Keyring } from '@sluice/secrets';
import { type ChangeScope, TenantWriter } from '@sluice/tenants';
import type { Actor } from '../../auth/actor.ts';
import type { Preconditions } from '../../http/preconditions.ts';
import { isSameJson } from '../../http/same-json.ts';
import { Versioned } from '../../http/versioned.ts';
import { checkMapping } from './check-mapping.ts';
import { redirectUriOf } from './single-sign-on.ts';

const NONE = () => new Problem('resource.not_found', 'The tenant has no identity provider.');

@Injectable()
export class IdentityProviderService {
  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
    private readonly keyring: Keyring,
    private readonly egress: Egress,
    private readonly installation: Settings,
  ) {}

  async get({ tenant }: Actor): Promise<Versioned<IdentityProvider>> {
    const current = await this.database.withTenant(tenant.id, (tx) => loadProvider(tx, this.keyring, tenant.id));
    if (!current) throw NONE();
    return new Versioned(this.present(current.settings), current.revision);
  }

  async put(
    caller: Actor,
    spec: IdentityProviderSpec,
    conditions: Preconditions,
  ): Promise<Versioned<IdentityProvider>> {
    await this.checkIssuer(spec);
    const where = { tenantId: caller.tenant.id };
    return this.writer.change(where.tenantId, caller, async (scope) => {
      const { tx, tenant, version: revision } = scope;
      const current = await loadProvider(tx, this.keyring, tenant.id);
      conditions.check(current);
      await checkMapping(tx, caller, spec);
      const before = current?.settings;
      const isSameClient = before?.issuer === spec.issuer && before.clientId === spec.clientId;
      const clientSecret = spec.clientSecret ?? (isSameClient ? before.clientSecret : undefined);
      if (!clientSecret) throw Problem.at('clientSecret', 'request.invalid', 'Needed for a new issuer or client.');
      const settings = { ...spec, clientSecret };
      if (current && isSameJson(before, settings)) return new Versioned(this.present(settings), current.revision);

      const data = { sealed: encryptProvider(this.keyring.keysOf(tenant).storage, settings), revision };
      await tx.identityProvider.upsert({ where, create: { ...where, ...data }, update: data });
      if (isSameClient) await rescheduleConfirmations(tx, tenant.id, spec.recheckMinutes);
      else await endLogins(scope);
      const detail = this.present(settings);
      scope.record(`admin.identity_provider.${current ? 'update' : 'create'}`, { target: 'identity-provider', detail });
      return new Versioned(detail, revision, !current);
    });
  }

  remove(caller: Actor, conditions: Preconditions): Promise<void> {
    const where = { tenantId: caller.tenant.id };
    return this.writer.change(where.tenantId, caller, async (scope) => {
      const current = await scope.tx.identityProvider.findUnique({ where });
      if (!current) throw NONE();
      conditions.check(current);
      await scope.tx.identityProvider.delete({ where });
      await endLogins(scope);
      scope.record('admin.identity_provider.delete', { target: 'identity-provider' });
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
