import { Injectable } from '@nestjs/common';
import {
  ConnectionSpec,
  OAuthClientSpec,
  OverrideSpec,
  type ServerAddress,
  ServerOptions,
  ServerSpec,
  VariantSpec,
} from '@sluice/contracts';
import { maskArguments } from '@sluice/secrets';
import { connectionNameOf, decryptServerSecrets, readClient, readVariant } from '@sluice/tenants';
import { ConnectionsService } from '../../connections/accounts/connections.service.ts';
import { OAuthClientService } from '../../connections/oauth/oauth-client.service.ts';
import { ServersService } from '../../servers/servers.service.ts';
import { tlsIdentityOf } from '../../servers/targets/client-certificate.ts';
import { noteLostConnections } from '../../servers/targets/note-lost.ts';
import { decryptAddress } from '../../servers/targets/server-address.ts';
import { OverridesService } from '../../tools/overrides.service.ts';
import { VariantsService } from '../../tools/variants.service.ts';
import { ALWAYS, part, type Part, unlessEmpty } from '../../writes/config-section.ts';

const SERVER_NAME = { server: { select: { name: true } } } as const;
const permission = 'servers:write';

/** Servers, and all that is below one. */
@Injectable()
export class ServerParts {
  readonly parts: readonly Part[];

  constructor(
    servers: ServersService,
    overrides: OverridesService,
    variants: VariantsService,
    clients: OAuthClientService,
    connections: ConnectionsService,
  ) {
    this.parts = [
      serverPart(servers),
      overridePart(overrides),
      variantPart(variants),
      clientPart(clients),
      connectionPart(connections),
    ];
  }
}

function secretsFieldOf(address: unknown): 'headers' | 'values' | 'env' {
  const known = address as ServerAddress;
  if ('url' in known) return 'headers';
  return 'template' in known ? 'values' : 'env';
}

const serverPart = (servers: ServersService) =>
  part<ServerSpec>({
    place: 'servers.*',
    schema: ServerSpec,
    permission,
    secrets: ['headers.*', 'values.*', 'env.*', 'clientCertificate.privateKey'],
    hasAddress: true,
    // By the masked arguments, or `secret.missing` would tell a wrong guess at a password from a right one.
    partyOf: ({ url, template, command, args = [] }) =>
      url ? URL.parse(url)?.origin : { template, command, args: maskArguments(args) },
    async read({ tx, tenant, keys }) {
      const rows = await tx.server.findMany({ where: { tenantId: tenant.id, parentId: null } });
      return rows.map((row) => {
        const { args, ...address } = decryptAddress(keys, row) as Partial<ServerSpec>;
        const { given, target } = decryptServerSecrets(keys, row);
        const tls = tlsIdentityOf(target);
        const clientCertificate = tls && { certificate: tls.certificate, privateKey: tls.privateKey };
        const secrets = { [secretsFieldOf(row.address)]: unlessEmpty(given), clientCertificate };
        const spec = { ...address, args: unlessEmpty(args), ...secrets, ...ServerOptions.parse(row.options) };
        return { names: [row.name], spec };
      });
    },
    put: (caller, [name], spec) => servers.put(caller, name!, spec, ALWAYS),
    async remove(caller, [name]) {
      // Personal connections are in no document, so leaving them out is no request to delete them.
      await noteLostConnections(caller.within!, { parent: { name }, ownerId: { not: null } });
      await servers.remove(caller, name!, ALWAYS);
    },
  });

const overridePart = (overrides: OverridesService) =>
  part<OverrideSpec>({
    place: 'servers.*.tools.*',
    schema: OverrideSpec,
    permission,
    async read({ tx, tenant }) {
      const rows = await tx.toolOverride.findMany({ where: { tenantId: tenant.id }, include: SERVER_NAME });
      return rows.map(({ server, tool, spec }) => ({ names: [server.name, tool], spec: OverrideSpec.parse(spec) }));
    },
    put: (caller, [server, tool], spec) => overrides.put(caller, { server: server!, tool: tool! }, spec, ALWAYS),
    remove: (caller, [server, tool]) => overrides.remove(caller, { server: server!, tool: tool! }, ALWAYS),
  });

const variantPart = (variants: VariantsService) =>
  part<VariantSpec>({
    place: 'servers.*.variants.*',
    schema: VariantSpec,
    permission,
    async read({ tx, tenant }) {
      const rows = await tx.variant.findMany({ where: { tenantId: tenant.id }, include: SERVER_NAME });
      return rows.map(({ server, name, spec }) => ({ names: [server.name, name], spec: readVariant(spec) }));
    },
    put: (caller, [server, name], spec) => variants.put(caller, { server: server!, name: name! }, spec, ALWAYS),
    remove: (caller, [server, name]) => variants.remove(caller, { server: server!, name: name! }, ALWAYS),
  });

const clientPart = (clients: OAuthClientService) =>
  part<OAuthClientSpec>({
    place: 'servers.*.oauthClient',
    schema: OAuthClientSpec,
    permission,
    secrets: ['clientSecret'],
    partyOf: ({ clientId }) => clientId,
    async read({ tx, tenant, keys }) {
      const where = { tenantId: tenant.id, source: 'server' } as const;
      const items = [];
      for (const { serverId, server } of await tx.upstreamClient.findMany({ where, include: SERVER_NAME })) {
        const { clientId, clientSecret } = (await readClient(tx, keys, { ...where, serverId }))!.client;
        items.push({ names: [server.name], spec: { clientId, clientSecret } });
      }
      return items;
    },
    put: (caller, [server], spec) => clients.put(caller, server!, spec, ALWAYS),
    remove: (caller, [server]) => clients.remove(caller, server!, ALWAYS),
  });

const shared = ([server, name]: readonly string[]) => ({ server: server!, name: name!, owner: undefined });

// A server that passes to another party loses its connections before these are read.
const connectionPart = (connections: ConnectionsService) =>
  part<ConnectionSpec>({
    place: 'servers.*.connections.*',
    schema: ConnectionSpec,
    permission,
    secrets: ['headers.*', 'values.*', 'oauth.clientSecret', 'oauth.privateKey'],
    async read({ tx, tenant, keys }) {
      const where = { tenantId: tenant.id, parentId: { not: null }, ownerId: null };
      return (await tx.server.findMany({ where, include: { parent: true } })).map((row) => {
        const { given, oauth } = decryptServerSecrets(keys, row);
        const spec = { label: row.label!, [secretsFieldOf(row.parent!.address)]: unlessEmpty(given), oauth };
        return { names: [row.parent!.name, connectionNameOf(row)], spec };
      });
    },
    put: (caller, names, spec) => connections.put(caller, shared(names), spec, ALWAYS),
    remove: (caller, names) => connections.remove(caller, shared(names), ALWAYS),
  });
