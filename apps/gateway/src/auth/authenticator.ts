import { Injectable } from '@nestjs/common';
import { namedActor, newDraft } from '@sluice/audit';
import { Name, TenantSettings } from '@sluice/contracts';
import { type Snapshot, SnapshotCache } from '@sluice/tenants';
import { AuditRecorder } from '../audit/audit-recorder.ts';
import { HttpError } from '../http/http-error.ts';
import type { Caller, RequestInfo } from '../model/caller.ts';
import { credentialShown, type Denial, identify } from './identify.ts';
import { IssuerTokenVerifier } from './issuer-token-verifier.ts';

const PLACEHOLDER = /^(\$\{.*\}|\$[A-Z_]+|\{.*\}|<.*>|%\w+%)$/;

const DEFAULTS = TenantSettings.parse({});

@Injectable()
export class Authenticator {
  constructor(
    private readonly snapshots: SnapshotCache,
    private readonly issuerTokens: IssuerTokenVerifier,
    private readonly audit: AuditRecorder,
  ) {}

  /** Goes by the cached snapshot, with no I/O. What is done for this caller must be conditional on its version. */
  known(info: RequestInfo): Caller | undefined {
    const snapshot = this.snapshots.cached(info.tenant);
    const verified = this.issuerTokens.recall(info, snapshot);
    const caller = identify(verified ? { ...info, verified } : info, snapshot, Date.now());
    return typeof caller === 'string' ? undefined : caller;
  }

  /** Goes by the tenant as it is now. Nobody is turned away on the word of a cached snapshot. */
  async current(given: RequestInfo): Promise<Caller> {
    let snapshot = Name.safeParse(given.tenant).success ? await this.snapshots.current(given.tenant) : undefined;
    const info = { ...given, verified: snapshot && (await this.issuerTokens.verify(given, snapshot)) };
    if (info.verified) snapshot = await this.snapshots.current(info.tenant);
    const caller = identify(info, snapshot, Date.now());
    if (typeof caller !== 'string') return caller;
    const error = errorOf(caller, info, (snapshot?.settings ?? DEFAULTS).initialScopes.join(' '));
    if (snapshot && caller !== 'endpoint') this.count(info, snapshot, caller);
    throw error;
  }

  private count(info: RequestInfo, snapshot: Snapshot, denial: Denial): void {
    const { secret, sourceIp } = info;
    const actor = credentialShown(info, snapshot, Date.now())?.actor ?? namedActor('anonymous');
    const invalid = secret === undefined ? 'auth.required' : 'auth.invalid';
    const code = denial === 'suspended' ? 'tenant.suspended' : invalid;
    this.audit.count(snapshot.id, { ...newDraft('auth.failure', { actor, sourceIp }), decision: 'refused', code });
  }
}

function errorOf(denial: Denial, { secret }: RequestInfo, scope: string): HttpError {
  if (denial === 'suspended') return HttpError.of('tenant.suspended', 'This tenant is suspended.');
  if (denial === 'endpoint') return HttpError.of('resource.not_found', 'This tenant has no such endpoint.');
  if (secret === undefined) {
    return HttpError.of(
      'auth.required',
      'Sign in by OAuth, or send a key as "Authorization: Bearer KEY".',
      {},
      { scope },
    );
  }
  const message = PLACEHOLDER.test(secret)
    ? 'The bearer value looks like a placeholder that the client did not fill in.'
    : 'The key or token is not valid at this URL. It may have expired or been revoked, or be for another tenant or endpoint.';
  return HttpError.of('auth.invalid', message, {}, { error: 'invalid_token', scope });
}
