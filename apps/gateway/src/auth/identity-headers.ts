import { Injectable } from '@nestjs/common';
import { AuditActor, LIMITS } from '@sluice/contracts';
import { mcpUrl, Settings } from '@sluice/installation';
import { isHttpTarget } from '@sluice/mcp-client';
import { encodeHeaderValue } from '@sluice/protocol';
import { identityKeyOf, type TenantKeys } from '@sluice/secrets';
import type { RegisteredServer } from '@sluice/tenants';
import { type JWTPayload, SignJWT } from 'jose';
import { LRUCache } from 'lru-cache';
import type { Caller } from '../model/caller.ts';

const FACTS = ['principal', 'email', 'roles', 'tenant'] as const;

/** Tells the servers that ask for it who is calling. */
@Injectable()
export class IdentityHeaders {
  /** Tokens are cached by all of their claims, so that a change to a principal shows in the next call. */
  private readonly tokens = new LRUCache<string, Promise<string>>({
    max: LIMITS.identityTokensCached,
    ttl: LIMITS.identityTokenMs / 2,
  });

  constructor(private readonly settings: Settings) {}

  async toward(
    { options: { identity }, target }: RegisteredServer,
    { snapshot, credential: { principalId, actor } }: Caller,
  ): Promise<Record<string, string> | undefined> {
    if (!identity || !isHttpTarget(target)) return undefined;
    const { name, email, roles } = snapshot.principals.get(principalId) ?? asOperator(actor);
    const facts = { principal: name, email, roles: roles.join(','), tenant: snapshot.name };

    const headers: Record<string, string> = {};
    for (const fact of FACTS) {
      const [header, value] = [identity.headers?.[fact], facts[fact]];
      if (header && value) headers[header.toLowerCase()] = encodeHeaderValue(value);
    }
    if (identity.jwt) {
      const claims = {
        iss: mcpUrl(this.settings, snapshot.name),
        aud: target.url,
        sub: principalId,
        name,
        email: email ?? undefined,
        roles,
        tenant: snapshot.name,
        act: actor.onBehalfOf === null ? undefined : { sub: actor.id, name: actor.name },
      };
      headers[identity.jwt.header.toLowerCase()] = await this.tokenOf(snapshot.keys, claims);
    }
    return headers;
  }

  private tokenOf(keys: TenantKeys, claims: JWTPayload): Promise<string> {
    const key = JSON.stringify(claims);
    const cached = this.tokens.get(key);
    if (cached) return cached;
    const token = sign(keys, claims);
    this.tokens.set(key, token);
    return token;
  }
}

/** The operator is no principal. Its name has a colon, which no principal's can, so that none can pass for it. */
function asOperator({ name }: AuditActor) {
  return { name: name.includes(':') ? name : `operator:${name}`, email: null, roles: [] };
}

async function sign(keys: TenantKeys, claims: JWTPayload): Promise<string> {
  const { privateKey, publicJwk } = await identityKeyOf(keys);
  const now = new Date();
  return new SignJWT(claims)
    .setProtectedHeader({ alg: publicJwk.alg, kid: publicJwk.kid, typ: 'JWT' })
    .setIssuedAt(now)
    .setExpirationTime(new Date(now.getTime() + LIMITS.identityTokenMs))
    .sign(privateKey);
}
