import { Injectable } from '@nestjs/common';
import { type Pass, Problem, type Session, type SessionState, type SignInLink } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Settings } from '@sluice/installation';
import { Keyring } from '@sluice/secrets';
import { encryptPass } from '@sluice/tenants';
import type { FastifyReply } from 'fastify';
import type { Actor, AuthenticatedRequest } from './actor.ts';
import { type Authenticated, Authenticator } from './authenticator.ts';
import { readTenant } from './read-tenant.ts';
import { requireConsole, sessionCookieOf, setSessionCookie } from './session-cookie.ts';
import { SessionStore } from './session-store.ts';

const PASS_MS = 60_000;

@Injectable()
export class SessionsService {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly store: SessionStore,
    private readonly settings: Settings,
    private readonly database: Database,
    private readonly keyring: Keyring,
  ) {}

  async state(request: AuthenticatedRequest): Promise<SessionState> {
    const caller = await this.callerIfAny(request);
    return { session: caller ? this.present(caller) : null };
  }

  async signIn(secret: string, request: AuthenticatedRequest, reply: FastifyReply): Promise<Session> {
    // Without this check, another site could sign a visitor in to its own tenant.
    requireConsole(request);
    const caller = await this.authenticator.signingIn(secret, request);
    const holder = caller.operator ?? { tenantId: caller.tenant.id, keyId: caller.actor.credential! };
    setSessionCookie(reply, this.settings, (await this.store.open('session', holder, caller)).secret);
    return this.present(caller);
  }

  async signOut(request: AuthenticatedRequest, reply: FastifyReply): Promise<void> {
    const secret = sessionCookieOf(request, this.settings);
    const caller = await this.callerIfAny(request);
    if (secret && caller) await this.store.close(secret, caller);
    setSessionCookie(reply, this.settings);
  }

  /** The secret is in the fragment, which browsers send to no server, and so reaches no access log. */
  async link(caller: Actor): Promise<SignInLink> {
    const { secret, expiresAt } = await this.store.open('link', caller.operator!, caller);
    return { url: `${this.settings.publicUrl}/sign-in#${secret}`, expiresAt: expiresAt.toISOString() };
  }

  async pass(caller: Actor): Promise<Pass> {
    const keys = this.keyring.keysOf(await readTenant(this.database, caller));
    const expiresMs = Date.now() + PASS_MS;
    return {
      secret: encryptPass(keys, { keyId: caller.actor.credential, operator: caller.operator, expiresMs }),
      expiresAt: new Date(expiresMs).toISOString(),
    };
  }

  private async callerIfAny(request: AuthenticatedRequest): Promise<Authenticated | undefined> {
    try {
      return await this.authenticator.actorOf(request);
    } catch (error) {
      if (error instanceof Problem) return undefined;
      throw error;
    }
  }

  private present({ actor, tenant, isOperator, permissions, ownsAccounts }: Authenticated): Session {
    const { publicUrl, commands } = this.settings;
    return {
      name: actor.name,
      kind: actor.kind,
      tenant: isOperator ? null : tenant.name,
      permissions: [...permissions],
      publicUrl,
      ownsAccounts,
      commands: commands && isOperator,
    };
  }
}
