import { Injectable, SetMetadata } from '@nestjs/common';
import { Name, Problem } from '@sluice/contracts';
import { bearerOf } from '@sluice/secrets';
import {
  credentialOf,
  decryptBoundKey,
  decryptToken,
  isEncryptedBearer,
  isUsable,
  SnapshotCache,
} from '@sluice/tenants';
import type { AuthenticatedRequest } from './actor.ts';
import type { Authenticated } from './authenticator.ts';

export const TAKES_AGENT_BEARERS = Symbol('takes agent bearers');

/** Opens a controller to OAuth tokens and bound keys too. Every other route refuses them. */
export const TakesAgentBearers = (): ClassDecorator => SetMetadata(TAKES_AGENT_BEARERS, true);

/** The bearer values that are made for the MCP endpoint, and are good for their principal's own windows as well. */
@Injectable()
export class AgentAuthenticator {
  constructor(private readonly snapshots: SnapshotCache) {}

  /** Undefined if the request has some other kind of credential. */
  async actorOf({ headers, params, ip }: AuthenticatedRequest): Promise<Authenticated | undefined> {
    const secret = bearerOf(headers.authorization);
    if (secret === undefined || !isEncryptedBearer(secret)) return undefined;

    const name = Name.safeParse(params.tenant).data;
    const snapshot = name === undefined ? undefined : await this.snapshots.current(name);
    const credential = snapshot && credentialOf(secret, snapshot, Date.now());
    if (!snapshot || !credential || !isUsable(credential, Date.now()))
      throw new Problem('auth.invalid', 'The key or token is unknown, revoked or expired.');
    if (snapshot.suspended) throw new Problem('tenant.suspended', 'This tenant is suspended.');

    const token = decryptToken(snapshot.keys, secret);
    return {
      tenant: { id: snapshot.id, name: snapshot.name },
      isOperator: false,
      access: credential.access,
      ownsAccounts: false,
      makers: [],
      actor: credential.actor,
      sourceIp: ip,
      permissions: [],
      scopes: credential.scopeNames,
      expiresAt: credential.expiresAt,
      bearer: { credential, source: token ? { token } : decryptBoundKey(snapshot.keys, secret)!.source },
    };
  }
}
