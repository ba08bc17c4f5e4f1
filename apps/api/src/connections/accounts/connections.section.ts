import { ConnectionSpec, type ServerAddress } from '@sluice/contracts';
import { driverAt } from '@sluice/mcp-client';
import { connectionNameOf, decryptServerSecrets } from '@sluice/tenants';
import { type ConfigSection, unlessEmpty } from '../../writes/config-section.ts';
import type { ConnectionsService } from './connections.service.ts';

const shared = ([server, name]: readonly string[]) => ({ server: server!, name: name!, owner: undefined });

// A server that passes to another party loses its connections before these are read.
export const connectionSection = (connections: ConnectionsService): ConfigSection<ConnectionSpec> => ({
  place: 'servers.*.connections.*',
  schema: ConnectionSpec,
  permission: 'servers:write',
  secrets: [
    'headers.*',
    'values.*',
    'oauth.clientSecret',
    'oauth.privateKey',
    'oauth.assertion',
    'oauth.idToken',
    'oauth.identityProvider.clientSecret',
  ],
  partyOf: ({ oauth }) => [oauth?.issuer, oauth?.tokenEndpoint, oauth?.identityProvider?.issuer].join(' '),
  async read({ tx, tenant, keys }) {
    const where = { tenantId: tenant.id, parentId: { not: null }, ownerId: null };
    return (await tx.server.findMany({ where, include: { parent: true } })).map((row) => {
      const { given, oauth } = decryptServerSecrets(keys, row);
      const { secretsField } = driverAt(row.parent!.address as ServerAddress);
      const spec = { label: row.label!, [secretsField]: unlessEmpty(given), oauth };
      return { names: [row.parent!.name, connectionNameOf(row)], spec };
    });
  },
  put: (caller, names, spec) => connections.put(caller, shared(names), spec),
  remove: (caller, names) => connections.remove(caller, shared(names)),
});
