import { Injectable } from '@nestjs/common';
import { type OAuthClientSpec, Problem, type ServerAddress, type ServerOAuthClient } from '@sluice/contracts';
import { Database, type TenantRow, type Transaction } from '@sluice/database';
import { Settings } from '@sluice/installation';
import { redirectUriOf } from '@sluice/mcp-client';
import { Keyring } from '@sluice/secrets';
import { readClient, saveClient, TenantWriter } from '@sluice/tenants';
import type { Actor } from '../../auth/actor.ts';
import { readTenant } from '../../auth/read-tenant.ts';
import type { Preconditions } from '../../http/preconditions.ts';
import { Versioned } from '../../http/versioned.ts';
import { requireServer } from '../../servers/server-rows.ts';

@Injectable()
export class OAuthClientService {
  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
    private readonly keyring: Keyring,
    private readonly settings: Settings,
  ) {}

  async get(caller: Actor, server: string): Promise<Versioned<ServerOAuthClient>> {
    const tenant = await readTenant(this.database, caller);
    const { current } = await this.database.readTenant(tenant.id, (tx) => this.locate(tx, tenant, server));
    if (!current) throw Problem.notFound('OAuth client', server);
    return new Versioned(this.present(current.client.clientId), current.revision);
  }

  put(
    caller: Actor,
    server: string,
    spec: OAuthClientSpec,
    conditions: Preconditions,
  ): Promise<Versioned<ServerOAuthClient>> {
    const { clientId } = spec;
    return this.writer.change(caller.tenant.id, caller, async (scope) => {
      const { ref, keys, current } = await this.locate(scope.tx, scope.tenant, server);
      conditions.check(current);
      // The same client keeps its secret, and with it the issuer that the secret is for.
      const kept = current?.client.clientId === clientId ? current.client : undefined;
      const client = { ...kept, clientId, clientSecret: spec.clientSecret ?? kept?.clientSecret };
      if (current && kept && kept.clientSecret === client.clientSecret)
        return new Versioned(this.present(clientId), current.revision);
      await saveClient(scope.tx, keys, ref, client, scope.version);
      scope.record(`admin.oauth_client.${current ? 'update' : 'create'}`, { ...about(server), detail: { clientId } });
      return new Versioned(this.present(clientId), scope.version, !current);
    });
  }

  remove(caller: Actor, server: string, conditions: Preconditions): Promise<void> {
    return this.writer.change(caller.tenant.id, caller, async (scope) => {
      const { ref, current } = await this.locate(scope.tx, scope.tenant, server);
      if (!current) throw Problem.notFound('OAuth client', server);
      conditions.check(current);
      await scope.tx.upstreamClient.deleteMany({ where: ref });
      scope.record('admin.oauth_client.delete', about(server));
    });
  }

  private async locate(tx: Transaction, tenant: TenantRow, name: string) {
    const server = await requireServer(tx, tenant.id, name);
    if (!('url' in (server.address as ServerAddress)))
      throw new Problem('connection.unsupported', 'Only a server with a URL can use OAuth.');
    const ref = { tenantId: tenant.id, serverId: server.id, source: 'server' } as const;
    const keys = this.keyring.keysOf(tenant);
    return { ref, keys, current: await readClient(tx, keys, ref) };
  }

  private present(clientId: string): ServerOAuthClient {
    return { clientId, redirectUri: redirectUriOf(this.settings.publicUrl) };
  }
}

function about(server: string) {
  return { target: `servers/${server}/oauth-client`, server };
}
