import { Injectable } from '@nestjs/common';
import { loadProvider } from '@sluice/auth';
import {
  EndpointSpec,
  IdentityProviderSpec,
  IdentitySpec,
  PrincipalSpec,
  RoleSpec,
  ScopeSpec,
  TrustedIssuerSpec,
} from '@sluice/contracts';
import type { Prisma } from '@sluice/database';
import { Keyring } from '@sluice/secrets';
import { PrincipalsService } from '../../access/principals/principals.service.ts';
import { ENDPOINTS, ROLES, type RuleKind, SCOPES } from '../../access/rules/rule-kinds.ts';
import { RulesService } from '../../access/rules/rules.service.ts';
import { IdentitiesService } from '../../sign-in/identities/identities.service.ts';
import { IdentityProviderService } from '../../sign-in/provider/identity-provider.service.ts';
import { TrustedIssuerService } from '../../trusted-issuer/trusted-issuer.service.ts';
import { ALWAYS, part, type Part, type Reading } from '../../writes/config-section.ts';

const permission = 'access:write';

/** Who there is, how they sign in, and what they may use. */
@Injectable()
export class AccessParts {
  readonly parts: readonly Part[];

  constructor(
    rules: RulesService,
    principals: PrincipalsService,
    identities: IdentitiesService,
    provider: IdentityProviderService,
    issuer: TrustedIssuerService,
    keyring: Keyring,
  ) {
    this.parts = [
      rulePart(rules, SCOPES, ScopeSpec),
      rulePart(rules, ROLES, RoleSpec),
      rulePart(rules, ENDPOINTS, EndpointSpec),
      principalPart(principals),
      identityPart(identities),
      providerPart(provider, keyring),
      issuerPart(issuer),
    ];
  }
}

const rulePart = <Spec extends Prisma.InputJsonObject>(
  rules: RulesService,
  kind: RuleKind<Spec, unknown>,
  schema: Part<Spec>['schema'],
) =>
  part<Spec>({
    place: `${kind.noun}s.*`,
    schema,
    permission,
    async read({ tx, tenant }) {
      const rows = await kind.table(tx).findMany({ where: { tenantId: tenant.id } });
      return rows.map(({ name, spec }) => ({ names: [name], spec: schema.parse(spec) }));
    },
    put: (caller, [name], spec) => rules.put(kind, caller, name!, spec, ALWAYS),
    remove: (caller, [name]) => rules.remove(kind, caller, name!, ALWAYS),
  });

/** The roles that a person's groups give are the provider's to say, and someone who has only those is no configuration. */
async function readPrincipals({ tx, tenant }: Reading) {
  const rows = await tx.principal.findMany({ where: { tenantId: tenant.id }, include: { identity: true } });
  return rows.map(({ name, kind, email, disabled, identity, roles: all }) => {
    const roles = all.filter((role) => !identity?.mappedRoles.includes(role));
    const spec = { kind: kind as PrincipalSpec['kind'], roles, email: email ?? undefined, disabled };
    return { names: [name], spec, identity, unlisted: identity !== null && roles.length === 0 && !disabled };
  });
}

const principalPart = (principals: PrincipalsService) =>
  part<PrincipalSpec>({
    place: 'principals.*',
    schema: PrincipalSpec,
    permission,
    read: readPrincipals,
    async put(caller, [name], spec) {
      const { tx } = caller.within!;
      const identity = await tx.identity.findFirst({ where: { tenantId: caller.tenant.id, principal: { name } } });
      const held = identity && (await tx.principal.findFirstOrThrow({ where: { id: identity.principalId } })).roles;
      const mapped = identity?.mappedRoles.filter((role) => held?.includes(role) && !spec.roles.includes(role)) ?? [];
      if (identity)
        await tx.identity.updateMany({ where: { principalId: identity.principalId }, data: { mappedRoles: mapped } });
      return principals.put(caller, name!, { ...spec, roles: [...spec.roles, ...mapped] }, ALWAYS);
    },
    remove: (caller, [name]) => principals.remove(caller, name!, ALWAYS),
  });

// Never pruned: a link is made by a first sign-in too, and without it that person would become someone new.
const identityPart = (identities: IdentitiesService) =>
  part<IdentitySpec>({
    place: 'principals.*.identity',
    schema: IdentitySpec,
    permission,
    read: async (reading) =>
      (await readPrincipals(reading)).flatMap(({ names, identity, unlisted }) =>
        identity ? [{ names, spec: { issuer: identity.issuer, subject: identity.subject }, unlisted }] : [],
      ),
    put: (caller, [name], spec) => identities.link(caller, name!, spec),
  });

const providerPart = (provider: IdentityProviderService, keyring: Keyring) =>
  part<IdentityProviderSpec>({
    place: 'identityProvider',
    schema: IdentityProviderSpec,
    permission: 'settings:write',
    secrets: ['clientSecret'],
    partyOf: ({ issuer, clientId }) => [issuer, clientId],
    async read({ tx, tenant }) {
      const stored = await loadProvider(tx, keyring, tenant.id);
      return stored ? [{ names: [], spec: stored.settings }] : [];
    },
    put: (caller, _, spec) => provider.put(caller, spec, ALWAYS),
    remove: (caller) => provider.remove(caller, ALWAYS),
  });

const issuerPart = (issuer: TrustedIssuerService) =>
  part<TrustedIssuerSpec>({
    place: 'trustedIssuer',
    schema: TrustedIssuerSpec,
    permission,
    async read({ tx, tenant }) {
      const rows = await tx.trustedIssuer.findMany({ where: { tenantId: tenant.id } });
      return rows.map(({ spec }) => ({ names: [], spec: TrustedIssuerSpec.parse(spec) }));
    },
    put: (caller, _, spec) => issuer.put(caller, spec, ALWAYS),
    remove: (caller) => issuer.remove(caller, ALWAYS),
  });
