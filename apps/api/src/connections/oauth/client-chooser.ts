import { Injectable } from '@nestjs/common';
import type { OAuthSpec } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Egress } from '@sluice/egress';
import { Settings } from '@sluice/installation';
import { type Authority, CLIENT_METADATA_PATH, redirectUriOf, registerClient } from '@sluice/mcp-client';
import type { TenantKeys } from '@sluice/secrets';
import { readClient, requireSameIssuer, saveClient, type Standing } from '@sluice/tenants';

export interface Choosing {
  readonly keys: TenantKeys;
  readonly tenantId: string;
  /** The connections of one server share a client. */
  readonly serverId: string;
  readonly oauth: OAuthSpec;
  readonly authority: Authority;
  readonly before: Standing | undefined;
}

type Chosen = Omit<Standing, 'authority'>;

/** Says who Sluice is to an authorization server, in the order that the specification gives. */
@Injectable()
export class ClientChooser {
  constructor(
    private readonly database: Database,
    private readonly egress: Egress,
    private readonly settings: Settings,
  ) {}

  async choose(choosing: Choosing): Promise<Chosen> {
    return (
      ofConnection(choosing) ??
      (await this.ofServer(choosing)) ??
      this.byDocument(choosing) ??
      (await this.registered(choosing))
    );
  }

  private ofServer({ keys, tenantId, serverId, authority }: Choosing): Promise<Chosen | undefined> {
    const ref = { tenantId, serverId, source: 'server' } as const;
    const { issuer } = authority.metadata;
    return this.database.withTenant(tenantId, async (tx) => {
      // Without the lock, this could write back a client that an administrator is replacing.
      await tx.$executeRaw`SELECT FROM upstream_clients WHERE tenant_id = ${tenantId}::uuid AND server_id = ${serverId}::uuid FOR UPDATE`;
      const found = await readClient(tx, keys, ref);
      if (!found) return undefined;
      requireSameIssuer(found.client.issuer, issuer);
      if (!found.client.issuer) await saveClient(tx, keys, ref, { ...found.client, issuer }, found.revision);
      return { client: found.client, source: ref.source };
    });
  }

  private byDocument({ authority }: Choosing): Chosen | undefined {
    const { publicUrl } = this.settings;
    if (!authority.metadata.client_id_metadata_document_supported || !publicUrl.startsWith('https:')) return undefined;
    return { client: { clientId: publicUrl + CLIENT_METADATA_PATH }, source: 'document' };
  }

  /** Two first sign-ins at once may both register. Each account keeps the client that it signed in with. */
  private async registered({ keys, tenantId, serverId, authority }: Choosing): Promise<Chosen> {
    const ref = { tenantId, serverId, source: 'registered' } as const;
    const { publicUrl } = this.settings;
    const [issuer, redirectUri] = [authority.metadata.issuer, redirectUriOf(publicUrl)];
    const known = (await this.database.withTenant(tenantId, (tx) => readClient(tx, keys, ref)))?.client;
    if (known?.issuer === issuer && known.redirectUri === redirectUri && (known.expiresMs ?? Infinity) > Date.now()) {
      return { client: known, source: ref.source };
    }
    const client = { ...(await registerClient(this.egress, authority.metadata, publicUrl)), issuer, redirectUri };
    await this.database.withTenant(tenantId, (tx) => saveClient(tx, keys, ref, client, 0));
    return { client, source: ref.source };
  }
}

function ofConnection({ oauth, authority, before }: Choosing): Chosen | undefined {
  if (!oauth.clientId) return undefined;
  requireSameIssuer(before?.authority.metadata.issuer, authority.metadata.issuer);
  return { client: { ...oauth, clientId: oauth.clientId }, source: 'connection' };
}
