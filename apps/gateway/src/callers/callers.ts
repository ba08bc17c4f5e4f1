import { Injectable } from '@nestjs/common';
import { namedActor, newDraft } from '@sluice/audit';
import { Name, TenantSettings } from '@sluice/contracts';
import { type Snapshot, Snapshots } from '@sluice/tenants';
import { AuditLog } from '../audit/audit-log.ts';
import { Rejection } from '../http/rejection.ts';
import { type Caller, credentialShown, type Denial, identify, type Visit } from './caller.ts';
import { IssuerTokens } from './issuer-tokens.ts';

const PLACEHOLDER = /^(\$\{.*\}|\$[A-Z_]+|\{.*\}|<.*>|%\w+%)$/;

const DEFAULTS = TenantSettings.parse({});

@Injectable()
export class Callers {
  constructor(
    private readonly snapshots: Snapshots,
    private readonly issuerTokens: IssuerTokens,
    private readonly audit: AuditLog,
  ) {}

  /** By the cached snapshot, with no I/O. What is done for this caller must be conditional on its version. */
  known(visit: Visit): Caller | undefined {
    const snapshot = this.snapshots.cached(visit.tenant);
    const verified = this.issuerTokens.recall(visit, snapshot);
    const caller = identify(verified ? { ...visit, verified } : visit, snapshot, Date.now());
    return typeof caller === 'string' ? undefined : caller;
  }

  /** By the tenant as it is now. Nobody is turned away on the word of a cached snapshot. */
  async current(given: Visit): Promise<Caller> {
    let snapshot = Name.safeParse(given.tenant).success ? await this.snapshots.current(given.tenant) : undefined;
    const visit = { ...given, verified: snapshot && (await this.issuerTokens.verify(given, snapshot)) };
    if (visit.verified) snapshot = await this.snapshots.current(visit.tenant);
    const caller = identify(visit, snapshot, Date.now());
    if (typeof caller !== 'string') return caller;
    const rejection = rejectionOf(caller, visit, (snapshot?.settings ?? DEFAULTS).initialScopes.join(' '));
    if (snapshot && caller !== 'endpoint') this.count(visit, snapshot, caller);
    throw rejection;
  }

  private count(visit: Visit, snapshot: Snapshot, denial: Denial): void {
    const { secret, sourceIp } = visit;
    const actor = credentialShown(visit, snapshot, Date.now())?.actor ?? namedActor('anonymous');
    const invalid = secret === undefined ? 'auth.required' : 'auth.invalid';
    const code = denial === 'suspended' ? 'tenant.suspended' : invalid;
    this.audit.count(snapshot.id, { ...newDraft('auth.failure', { actor, sourceIp }), decision: 'refused', code });
  }
}

function rejectionOf(denial: Denial, { secret }: Visit, scope: string): Rejection {
  if (denial === 'suspended') return Rejection.of('tenant.suspended', 'This tenant is suspended.');
  if (denial === 'endpoint') return Rejection.of('resource.not_found', 'This tenant has no such endpoint.');
  if (secret === undefined) {
    return Rejection.of(
      'auth.required',
      'Sign in by OAuth, or send a key as "Authorization: Bearer KEY".',
      {},
      { scope },
    );
  }
  const message = PLACEHOLDER.test(secret)
    ? 'The bearer value looks like a placeholder that the client did not fill in.'
    : 'The key or token is not valid at this URL. It may have expired or been revoked, or be for another tenant or endpoint.';
  return Rejection.of('auth.invalid', message, {}, { error: 'invalid_token', scope });
}
