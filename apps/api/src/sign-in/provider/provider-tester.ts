import { Injectable } from '@nestjs/common';
import { appendInTransaction, newDraft } from '@sluice/audit';
import {
  type Challenge,
  failedReport,
  loadProvider,
  newChallenge,
  ProviderClient,
  providerFault,
  type ProviderSettings,
  reportStatement,
  type SignIn,
} from '@sluice/auth';
import {
  type ClaimReport,
  type IdentityProviderSpec,
  LIMITS,
  Problem,
  type ProviderTest,
  type ProviderTestAnswer,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Egress } from '@sluice/egress';
import { Settings } from '@sluice/installation';
import { Keyring, type SecretKey } from '@sluice/secrets';
import type { Actor } from '../../auth/actor.ts';
import { isAdministrator } from '../logins/password-fallback.ts';
import { discoverProvider, withSecret } from './discover-provider.ts';
import { redirectUriOf } from './single-sign-on.ts';

/** The console's callback page tells a test from a sign-in by this start of its state. */
const STATE_PREFIX = 'test.';

interface PendingTest {
  readonly settings: ProviderSettings;
  readonly challenge: Challenge;
  readonly expiresMs: number;
}

const contextOf = ({ tenant, actor }: Actor) => `provider-test/${tenant.id}/${actor.name}`;

/** A sign-in with settings that are not saved. The caller carries them, encrypted, so only the audit record is stored. */
@Injectable()
export class ProviderTester {
  private readonly key: SecretKey;

  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
    private readonly egress: Egress,
    private readonly installation: Settings,
  ) {
    this.key = keyring.installationKey('sign-in');
  }

  async begin(caller: Actor, spec: IdentityProviderSpec): Promise<ProviderTest> {
    const tenantId = caller.tenant.id;
    const stored = await this.database.readTenant(tenantId, (tx) => loadProvider(tx, this.keyring, tenantId));
    const client = await discoverProvider(this.egress, spec);
    const fresh = newChallenge();
    const pending: PendingTest = {
      settings: withSecret({ ...spec, issuer: client.issuer }, stored?.settings),
      challenge: { ...fresh, state: STATE_PREFIX + fresh.state },
      expiresMs: Date.now() + LIMITS.providerSignInMs,
    };
    return {
      url: await client.authorizationUrl(redirectUriOf(this.installation), pending.challenge),
      test: this.key.encrypt(JSON.stringify(pending), contextOf(caller)).toString('base64url'),
    };
  }

  async finish(caller: Actor, { test, query }: ProviderTestAnswer): Promise<ClaimReport> {
    const plain = this.key.tryDecrypt(Buffer.from(test, 'base64url'), contextOf(caller));
    const pending = plain && (JSON.parse(plain.toString()) as PendingTest);
    if (!pending || pending.expiresMs <= Date.now()) {
      throw Problem.at('test', 'request.invalid', 'This test has expired, or someone else began it. Start again.');
    }
    const { settings, challenge } = pending;
    const tenantId = caller.tenant.id;
    const report = await ProviderClient.discover(this.egress, settings)
      .then((client) => client.redeem(redirectUriOf(this.installation), query, challenge))
      .then(
        (signIn) => this.report(tenantId, settings, signIn),
        (error: unknown) => failedReport(settings, 'identity.failed', providerFault(error, [settings.clientSecret])),
      );
    const draft = {
      ...newDraft('admin.identity_provider.test', caller),
      outcome: 'ok' as const,
      target: 'identity-provider',
      detail: { issuer: settings.issuer, clientId: settings.clientId, refusal: report.refusal },
    };
    await this.database.withTenant(tenantId, (tx) => appendInTransaction(tx, tenantId, [draft]));
    return report;
  }

  private report(tenantId: string, mapping: ProviderSettings, { claims, refreshToken }: SignIn): Promise<ClaimReport> {
    return this.database.readTenant(tenantId, async (tx) => {
      const report = await reportStatement(tx, this.keyring, { tenantId, source: 'sign-in', claims, mapping });
      if (report.refusal) return report;
      if (!refreshToken) {
        report.notes.push(
          `No refresh token came, so people must sign in again every ${mapping.recheckMinutes} minutes.`,
        );
      }
      const roles = report.roles.map(({ role }) => role);
      if (!(await isAdministrator(tx, tenantId, roles))) {
        report.notes.push('This account could not change these settings, which takes settings:write and access:write.');
      }
      return report;
    });
  }
}
