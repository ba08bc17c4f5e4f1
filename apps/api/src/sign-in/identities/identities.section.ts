import { IdentitySpec } from '@sluice/contracts';
import { readPrincipals } from '../../access/principals/principals.section.ts';
import type { ConfigSection } from '../../writes/config-section.ts';
import type { IdentitiesService } from './identities.service.ts';

/** A link is never pruned: a first sign-in makes one too, and without it that person would become someone new. */
export const identitySection = (identities: IdentitiesService): ConfigSection<IdentitySpec> => ({
  place: 'principals.*.identity',
  schema: IdentitySpec,
  permission: 'access:write',
  read: async (scope) =>
    (await readPrincipals(scope)).flatMap(({ names, identity, unlisted }) =>
      identity ? [{ names, spec: { issuer: identity.issuer, subject: identity.subject }, unlisted }] : [],
    ),
  put: (caller, [name], spec) => identities.link(caller, name!, spec),
});
