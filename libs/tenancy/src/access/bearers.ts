import { hashSecret } from '@sluice/secrets';
import { LRUCache } from 'lru-cache';
import type { Snapshot } from '../snapshots/snapshot.ts';
import { credentialOfToken, openToken, TOKEN_PREFIX } from './access-tokens.ts';
import type { Credential } from './credential.ts';
import { credentialOfPass, PASS_PREFIX } from './passes.ts';

const TOKENS_KEPT = 10_000;

/** Kept with the snapshot, and so dropped with any change to the tenant. */
const opened = new WeakMap<Snapshot, LRUCache<string, Credential>>();

/** What a bearer value stands for at the MCP endpoint. It may have expired, or be disabled. */
export function credentialOf(secret: string, snapshot: Snapshot, nowMs: number): Credential | undefined {
  if (secret.startsWith(PASS_PREFIX)) return credentialOfPass(secret, snapshot, nowMs);
  if (!secret.startsWith(TOKEN_PREFIX)) return snapshot.credentials.get(hashSecret(secret));

  const cache =
    opened.get(snapshot) ?? new LRUCache<string, Credential>({ maxSize: TOKENS_KEPT, sizeCalculation: () => 1 });
  opened.set(snapshot, cache);
  let credential = cache.get(secret);
  if (!credential) {
    const claims = openToken(snapshot.keys, secret);
    credential = claims && credentialOfToken(claims, snapshot);
    if (credential) cache.set(secret, credential);
  }
  return credential;
}
