import { Injectable } from '@nestjs/common';
import { admitSubject, issuerKeys, IssuerUnavailable, scopesOfJwt, verifyJwt } from '@sluice/auth';
import { LIMITS, text } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Egress } from '@sluice/egress';
import { Logger, mcpUrl, Settings } from '@sluice/installation';
import { guardedFetch } from '@sluice/mcp-client';
import { hashSecret } from '@sluice/secrets';
import { credentialOfIssuerToken, type IssuerToken, type Snapshot, TenantWriter } from '@sluice/tenants';
import type { JWTVerifyGetKey } from 'jose';
import { LRUCache } from 'lru-cache';
import { Rejection } from '../http/rejection.ts';
import type { Visit } from './caller.ts';

const JWT = /^[\w-]+\.[\w-]+\.[\w-]+$/;
const ClientId = text(200);

const keyOf = ({ id }: Snapshot, secret: string) => `${id} ${hashSecret(secret)}`;

/** Verifies the JWTs of tenants' own issuers, and remembers them, so that a call costs no signature check or query. */
@Injectable()
export class IssuerTokens {
  private readonly keySets = new LRUCache<string, JWTVerifyGetKey>({ max: 1000 });
  // For a limited time, so that a key that the issuer withdraws takes its tokens with it.
  private readonly verified = new LRUCache<string, IssuerToken>({
    max: LIMITS.issuerTokensKept,
    ttl: LIMITS.issuerKeysMs,
  });

  constructor(
    private readonly database: Database,
    private readonly writer: TenantWriter,
    private readonly egress: Egress,
    private readonly settings: Settings,
    private readonly log: Logger,
  ) {}

  /** With no I/O. */
  recall({ secret = '' }: Visit, snapshot: Snapshot | undefined): IssuerToken | undefined {
    return snapshot?.trustedIssuer && JWT.test(secret) ? this.verified.get(keyOf(snapshot, secret)) : undefined;
  }

  /** It may make or change the token's principal, so `snapshot` may be out of date afterwards. */
  async verify(visit: Visit, snapshot: Snapshot): Promise<IssuerToken | undefined> {
    const { secret = '', endpoint, sourceIp } = visit;
    const { id: tenantId, trustedIssuer: trust } = snapshot;
    if (!trust || !JWT.test(secret)) return undefined;
    const known = this.recall(visit, snapshot);
    if (known && credentialOfIssuerToken(known, endpoint, snapshot)) return known;

    const keys = this.keysAt(tenantId, trust.jwksUrl);
    const jwt = await verifyJwt(secret, keys, trust, mcpUrl(this.settings, snapshot.name)).catch((error: unknown) => {
      throw error instanceof IssuerUnavailable ? this.unavailable(tenantId, error) : error;
    });
    if (!jwt) return undefined;
    if (snapshot.suspended) throw Rejection.of('tenant.suspended', 'This tenant is suspended.');

    const { claims, ...bounds } = jwt;
    const { writer, database } = this;
    const principalId = await admitSubject({ writer, database }, tenantId, trust, claims, sourceIp);
    if (!principalId) return undefined;
    const client = ClientId.safeParse(claims.client_id ?? claims.azp).data ?? null;
    const scopes = scopesOfJwt(claims, trust);
    const token = { ...bounds, tenantId, revision: trust.revision, principalId, client, scopes };
    this.verified.set(keyOf(snapshot, secret), token);
    return token;
  }

  private keysAt(tenantId: string, url: string): JWTVerifyGetKey {
    const key = `${tenantId} ${url}`;
    const keys = this.keySets.get(key) ?? issuerKeys(url, guardedFetch(this.egress));
    this.keySets.set(key, keys);
    return keys;
  }

  private unavailable(tenantId: string, { message }: IssuerUnavailable): Rejection {
    this.log.warn({ tenantId, error: message }, "A trusted issuer's keys could not be fetched");
    return Rejection.of('service.unavailable', "The keys of this tenant's issuer can't be fetched.", {
      'retry-after': String(LIMITS.issuerCoolDownMs / 1000),
    });
  }
}
