import { LIMITS, messageOf } from '@sluice/contracts';
import type { Fetch } from '@sluice/mcp-client';
import { createRemoteJWKSet, customFetch, type JWTVerifyGetKey } from 'jose';
import { z } from 'zod';

const KeySet = z.object({ keys: z.array(z.looseObject({ kty: z.string() })).min(1) });

/** This failure says nothing of any token, so it must not be answered as if one were bad. */
export class IssuerUnavailable extends Error {}

export async function fetchKeySet(url: string, fetch: Fetch): Promise<z.infer<typeof KeySet>> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`The key set answered ${response.status}.`);
  const keySet = KeySet.safeParse(await response.json().catch(() => undefined));
  if (!keySet.success) throw new Error('The key set holds no keys.');
  return keySet.data;
}

/** An issuer's keys, fetched again when they are old or a token names an unknown one. */
export function issuerKeys(url: string, fetch: Fetch): JWTVerifyGetKey {
  // The library cools down only after a success, which would let anyone have Sluice hammer an issuer that is down.
  let failure: { error: IssuerUnavailable; untilMs: number } | undefined;
  return createRemoteJWKSet(new URL(url), {
    cacheMaxAge: LIMITS.issuerKeysMs,
    cooldownDuration: LIMITS.issuerCoolDownMs,
    async [customFetch]() {
      if (failure && failure.untilMs > Date.now()) throw failure.error;
      try {
        return Response.json(await fetchKeySet(url, fetch));
      } catch (cause) {
        failure = { error: new IssuerUnavailable(messageOf(cause)), untilMs: Date.now() + LIMITS.issuerCoolDownMs };
        throw failure.error;
      }
    },
  });
}
