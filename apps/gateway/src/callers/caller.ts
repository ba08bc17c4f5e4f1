import type { CallerView } from '@sluice/policy';
import {
  type Credential,
  credentialOf,
  credentialOfIssuerToken,
  type IssuerToken,
  isUsable,
  type Snapshot,
} from '@sluice/tenants';

/** What an HTTP request says of who sends it and where to. */
export interface Visit {
  readonly tenant: string;
  readonly endpoint: string | undefined;
  readonly secret: string | undefined;
  readonly sourceIp: string;
  readonly requestId: string;
  /** What the secret proved to be, if it is a JWT of the tenant's trusted issuer. */
  readonly verified?: IssuerToken;
}

export interface Caller {
  readonly visit: Visit;
  readonly snapshot: Snapshot;
  readonly credential: Credential;
  readonly view: CallerView;
}

/** What a line in the log says of the request that it is about. */
export function logFields({ visit, snapshot }: Caller): { requestId: string; tenantId: string } {
  return { requestId: visit.requestId, tenantId: snapshot.id };
}

/** What its roles allow, under the ceiling that the operator may have given its tenant. */
export function maxResultTokensOf({ credential, snapshot }: Pick<Caller, 'credential' | 'snapshot'>): number {
  return Math.min(credential.limits.maxResultTokens, snapshot.limits.maxResultTokens ?? Infinity);
}

export type Denial = 'credential' | 'suspended' | 'endpoint';

export function credentialShown(
  { secret, verified, endpoint }: Visit,
  snapshot: Snapshot,
  nowMs: number,
): Credential | undefined {
  if (verified) return credentialOfIssuerToken(verified, endpoint, snapshot);
  return secret === undefined ? undefined : credentialOf(secret, snapshot, nowMs);
}

/** Who a visitor is, according to one snapshot. */
export function identify(visit: Visit, snapshot: Snapshot | undefined, nowMs: number): Caller | Denial {
  const credential = snapshot && credentialShown(visit, snapshot, nowMs);
  if (!snapshot || !credential || !isUsable(credential, nowMs)) return 'credential';
  if (credential.endpoint !== undefined && credential.endpoint !== visit.endpoint) return 'credential';
  if (snapshot.suspended) return 'suspended';

  const endpoint = visit.endpoint === undefined ? undefined : snapshot.endpoints.get(visit.endpoint);
  if (visit.endpoint !== undefined && !endpoint) return 'endpoint';
  return { visit, snapshot, credential, view: snapshot.views.of(credential, endpoint) };
}
