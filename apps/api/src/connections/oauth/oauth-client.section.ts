import { OAuthClientSpec } from '@sluice/contracts';
import { readClient } from '@sluice/tenants';
import type { ConfigSection } from '../../writes/config-section.ts';
import type { OAuthClientService } from './oauth-client.service.ts';

export const oauthClientSection = (clients: OAuthClientService): ConfigSection<OAuthClientSpec> => ({
  place: 'servers.*.oauthClient',
  schema: OAuthClientSpec,
  permission: 'servers:write',
  secrets: ['clientSecret'],
  partyOf: ({ clientId, tokenEndpoint, issuer }) => [clientId, tokenEndpoint, issuer].join(' '),
  async read({ tx, tenant, keys }) {
    const where = { tenantId: tenant.id, source: 'server' } as const;
    const items = [];
    for (const { serverId, server } of await tx.upstreamClient.findMany({ where, include: { server: true } })) {
      const { clientId, clientSecret, overrides } = (await readClient(tx, keys, { ...where, serverId }))!.client;
      items.push({ names: [server.name], spec: { clientId, clientSecret, ...overrides } });
    }
    return items;
  },
  put: (caller, [server], spec) => clients.put(caller, server!, spec),
  remove: (caller, [server]) => clients.remove(caller, server!),
});
