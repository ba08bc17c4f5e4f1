import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { OAuthSpec } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Egress } from '@sluice/egress';
import { Settings } from '@sluice/installation';
import {
  type Authority,
  CLIENT_METADATA_PATH,
  Issuer,
  OAuthFault,
  partyOf,
  reachesDocument,
  redirectUriOf,
  registerClient,
} from '@sluice/mcp-client';
import type { TenantKeys } from '@sluice/secrets';
import { clientOf, readClient, requireSameIssuer, saveClient, type Standing } from '@sluice/tenants';

export interface Choosing {
  readonly keys: TenantKeys;
  readonly tenantId: string;
  /** The connections of one server share a client. */
  readonly serverId: string;
  readonly oauth: OAuthSpec;
  readonly authority: Authority;
  readonly scopes: readonly string[];
  readonly before: Standing | undefined;
}

type Chosen = Pick<Standing, 'client' | 'source'>;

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
      refuseUnknownClient(choosing) ??
      (await this.byDocument(choosing)) ??
      (await this.registered(choosing))
    );
  }

  private ofServer({ keys, tenantId, serverId, authority }: Choosing): Promise<Chosen | undefined> {
    const ref = { tenantId, serverId, source: 'server' } as const;
    const issuer = partyOf(authority);
    return this.database.withTenant(tenantId, async (tx) => {
      // Without the lock, this could write back a client that an administrator is replacing.
      await tx.$executeRaw`SELECT FROM upstream_clients WHERE tenant_id = ${tenantId}::uuid AND server_id = ${serverId}::uuid FOR UPDATE`;
      const found = await readClient(tx, keys, ref);
      const clientId = found?.client.clientId;
      if (!found || clientId === undefined) return undefined;
      requireSameIssuer(found.client.issuer, issuer);
      if (!found.client.issuer) await saveClient(tx, keys, ref, { ...found.client, issuer }, found.revision);
      return { client: { clientId, clientSecret: found.client.clientSecret }, source: ref.source };
    });
  }

  private async byDocument({ authority, scopes }: Choosing): Promise<Chosen | undefined> {
    const { publicUrl } = this.settings;
    const { metadata, overrides } = authority;
    if (!metadata.client_id_metadata_document_supported || !publicUrl.startsWith('https:')) return undefined;
    if (overrides?.registration === 'dynamic') return undefined;
    const chosen = { client: { clientId: publicUrl + CLIENT_METADATA_PATH }, source: 'document' } as const;
    if (overrides?.registration === 'document' || !metadata.registration_endpoint) return chosen;

    const [state, verifier] = [randomBytes(32).toString('base64url'), randomBytes(32).toString('base64url')];
    const trial = { redirectUri: redirectUriOf(publicUrl), state, verifier, scopes };
    const trialUrl = await new Issuer(this.egress, authority, chosen.client).authorizationUrl(trial);
    return (await reachesDocument(this.egress, publicUrl, trialUrl)) ? chosen : undefined;
  }

  /** Two first sign-ins at once may both register. Each account keeps the client that it signed in with. */
  private async registered({ keys, tenantId, serverId, authority }: Choosing): Promise<Chosen> {
    const ref = { tenantId, serverId, source: 'registered' } as const;
    const { publicUrl } = this.settings;
    const [issuer, redirectUri] = [partyOf(authority), redirectUriOf(publicUrl)];
    const known = (await this.database.withTenant(tenantId, (tx) => readClient(tx, keys, ref)))?.client;
    if (known?.issuer === issuer && known.redirectUri === redirectUri && (known.expiresMs ?? Infinity) > Date.now()) {
      return { client: { ...known, clientId: known.clientId! }, source: ref.source };
    }
    const client = { ...(await registerClient(this.egress, authority, publicUrl)), issuer, redirectUri };
    await this.database.withTenant(tenantId, (tx) => saveClient(tx, keys, ref, client, 0));
    return { client, source: ref.source };
  }
}

/** An identity provider names in its assertion the client that its administrator entered, so Sluice can't make one up. */
function refuseUnknownClient({ oauth }: Choosing): undefined {
  if (oauth.grant === 'enterprise')
    throw new OAuthFault("The enterprise-managed flow needs the server's OAuth client, or oauth.clientId.");
}

function ofConnection({ oauth, authority, before }: Choosing): Chosen | undefined {
  if (!oauth.clientId) return undefined;
  requireSameIssuer(before && partyOf(before.authority), partyOf(authority));
  return { client: clientOf(oauth), source: 'connection' };
}
