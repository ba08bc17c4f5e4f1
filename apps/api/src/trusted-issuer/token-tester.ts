import { Injectable } from '@nestjs/common';
import { failedReport, issuerKeys, issuersScopesOf, reportStatement, scopesOfJwt, verifyJwt } from '@sluice/auth';
import { type ClaimReport, messageOf, type TokenTest } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Egress } from '@sluice/egress';
import { mcpUrl, Settings } from '@sluice/installation';
import { guardedFetch } from '@sluice/mcp-client';
import { Keyring } from '@sluice/secrets';
import { loadAccessRules } from '@sluice/tenants';
import type { Actor } from '../auth/actor.ts';
import { TrustedIssuerService } from './trusted-issuer.service.ts';

/** Says what the MCP URL would make of a token, under settings that are not saved. */
@Injectable()
export class TokenTester {
  constructor(
    private readonly issuers: TrustedIssuerService,
    private readonly database: Database,
    private readonly keyring: Keyring,
    private readonly egress: Egress,
    private readonly settings: Settings,
  ) {}

  async test({ tenant: { id: tenantId, name } }: Actor, { trustedIssuer, token }: TokenTest): Promise<ClaimReport> {
    const { issuer, jwksUrl } = await this.issuers.discover(trustedIssuer.issuer);
    const mapping = { ...trustedIssuer, issuer };
    const keys = issuerKeys(jwksUrl, guardedFetch(this.egress));
    const jwt = await verifyJwt(token, keys, mapping, mcpUrl(this.settings, name)).catch(messageOf);
    if (typeof jwt === 'string') return failedReport(mapping, 'auth.invalid', jwt);

    const { claims } = jwt;
    return this.database.readTenant(tenantId, async (tx) => {
      const report = await reportStatement(tx, this.keyring, { tenantId, source: 'token', claims, mapping });
      const rules = await loadAccessRules(tx, tenantId);
      const scopes = scopesOfJwt(claims, mapping).filter((scope) => rules.scopes.has(scope));
      if (scopes.length === 0) {
        const theirs = issuersScopesOf(claims, mapping).join(', ') || 'none';
        report.notes.push(`The token would have no scope, and so no tools. The issuer's scopes in it: ${theirs}.`);
      }
      return { ...report, scopes };
    });
  }
}
