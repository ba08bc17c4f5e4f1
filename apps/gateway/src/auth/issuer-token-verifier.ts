import { Injectable } from '@nestjs/common';
import { admitIdentity, issuerKeys, IssuerUnavailable, scopesOfJwt, TokenRefused, verifyJwt } from '@sluice/auth';
import { LIMITS, text } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Egress } from '@sluice/egress';
import { Logger, mcpUrl, Settings } from '@sluice/installation';
import { guardedFetch } from '@sluice/mcp-client';
import { hashSecret, Keyring } from '@sluice/secrets';
import { credentialOfIssuerToken, type IssuerToken, type Snapshot, TenantWriter } from '@sluice/tenants';
import type { JWTVerifyGetKey } from 'jose';
import { LRUCache } from 'lru-cache';
import { HttpError } from '../http/http-error.ts';
import type { RequestInfo } from '../model/caller.ts';

const JWT = /^[\w-]+\.[\w-]+\.[\w-]+$/;
const ClientId = text(200);

const keyOf = ({ id }: Snapshot, secret: string) => `${id} ${hashSecret(secret)}`;

/** Verifies the JWTs of tenants' own issuers, and remembers them, so that a call costs no signature check or query. */
@Injectable()
export class IssuerTokenVerifier {
  private readonly keySets = new LRUCache<string, JWTVerifyGetKey>({ max: 1000 });
  // Tokens are remembered for a limited time, so that a key that the issuer withdraws takes its tokens with it.
  private readonly verified = new LRUCache<string, IssuerToken>({
    max: LIMITS.issuerTokensKept,
    ttl: LIMITS.issuerKeysMs,
  });

  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
    private readonly keyring: Keyring,
    private readonly egress: Egress,
    private readonly settings: Settings,
    private readonly log: Logger,
  ) {}

  recall({ secret = '' }: RequestInfo, snapshot: Snapshot | undefined): IssuerToken | undefined {
    return snapshot?.trustedIssuer && JWT.test(secret) ? this.verified.get(keyOf(snapshot, secret)) : undefined;
  }

  /** Verifying may make or change the token's principal, so `snapshot` may be out of date afterwards. */
  async verify(info: RequestInfo, snapshot: Snapshot): Promise<IssuerToken | TokenRefused | undefined> {
    const { secret = '', endpoint, sourceIp } = info;
    const { id: tenantId, trustedIssuer: trust } = snapshot;
    if (!trust || !JWT.test(secret)) return undefined;
    const known = this.recall(info, snapshot);
    // A disabled principal may have been merged into another, which the token then stands for.
    if (known && credentialOfIssuerToken(known, endpoint, snapshot)?.disabled === false && known.expiresMs > Date.now())
      return known;

    const keys = this.keysAt(tenantId, trust.jwksUrl);
    const jwt = await verifyJwt(secret, keys, trust, mcpUrl(this.settings, snapshot.name)).catch((error: unknown) => {
      if (error instanceof TokenRefused) return error;
      throw error instanceof IssuerUnavailable ? this.unavailable(tenantId, error) : error;
    });
    if (jwt instanceof TokenRefused) return jwt;
    if (snapshot.suspended) throw HttpError.of('tenant.suspended', 'This tenant is suspended.');

    const { claims, ...bounds } = jwt;
    const { writer, database, keyring } = this;
    const statement = { tenantId, source: 'token', claims, mapping: trust } as const;
    const stores = { writer, database, keyring };
    const { principal, refusal } = await admitIdentity(stores, statement, sourceIp, trust.principalKind);
    if (refusal) return new TokenRefused(refusal.message);

    const client = ClientId.safeParse(claims.client_id ?? claims.azp ?? claims.cid ?? claims.appid).data ?? null;
    const scopes = scopesOfJwt(claims, trust);
    const token = { ...bounds, tenantId, revision: trust.revision, principalId: principal.id, client, scopes };
    this.verified.set(keyOf(snapshot, secret), token);
    return token;
  }

  private keysAt(tenantId: string, url: string): JWTVerifyGetKey {
    const key = `${tenantId} ${url}`;
    const keys = this.keySets.get(key) ?? issuerKeys(url, guardedFetch(this.egress));
    this.keySets.set(key, keys);
    return keys;
  }

  private unavailable(tenantId: string, { message }: IssuerUnavailable): HttpError {
    this.log.warn({ tenantId, error: message }, "A trusted issuer's keys could not be fetched");
    return HttpError.of('service.unavailable', "The keys of this tenant's issuer can't be fetched.", {
      'retry-after': String(LIMITS.issuerCoolDownMs / 1000),
    });
  }
}
