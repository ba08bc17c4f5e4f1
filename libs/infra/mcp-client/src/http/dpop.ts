import { createPrivateKey, generateKeyPairSync, hash, randomUUID, sign, subtle } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { CryptoKeyPair } from 'openid-client';
import type { Dispatcher } from 'undici';
import type { DpopKey } from '../model/target.ts';

export const DPOP_ALGORITHM = 'ES256';

const provers = new LRUCache<string, Prover>({ max: 10_000 });

export function newDpopKey(): DpopKey {
  return generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ format: 'jwk' }) as DpopKey;
}

export async function importDpopKey({ d, ...publicPart }: DpopKey): Promise<CryptoKeyPair> {
  const curve = { name: 'ECDSA', namedCurve: 'P-256' };
  return {
    privateKey: await subtle.importKey('jwk', { ...publicPart, d }, curve, false, ['sign']),
    publicKey: await subtle.importKey('jwk', publicPart, curve, true, ['verify']),
  };
}

/** A proof is good for one request, so it is added below all code that redirects, resumes or repeats one. */
export function withDpopProofs(dispatcher: Dispatcher, key: DpopKey | undefined): Dispatcher {
  if (!key) return dispatcher;
  const prover = provers.get(key.d) ?? new Prover(key);
  provers.set(key.d, prover);
  return dispatcher.compose((dispatch) => (request, handler) => prover.send(dispatch, request, handler, true));
}

/** One key serves one server, so the prover keeps one nonce. */
class Prover {
  private nonce: string | undefined;
  private readonly header: string;
  private readonly signer;

  constructor({ d, ...jwk }: DpopKey) {
    this.header = encode({ typ: 'dpop+jwt', alg: DPOP_ALGORITHM, jwk });
    this.signer = { key: createPrivateKey({ key: { ...jwk, d }, format: 'jwk' }), dsaEncoding: 'ieee-p1363' } as const;
  }

  /** A server that asks for its nonce has not taken the request, which is therefore sent once more. */
  send(
    dispatch: Dispatcher['dispatch'],
    request: Dispatcher.DispatchOptions,
    handler: Dispatcher.DispatchHandler,
    mayRepeat: boolean,
  ): boolean {
    const headers = request.headers as Record<string, string>;
    const token = /^DPoP (.+)/.exec(headers.authorization ?? '')?.[1];
    if (token === undefined) return dispatch(request, handler);
    let repeats = false;
    return dispatch(
      { ...request, headers: { ...headers, dpop: this.proofOf(request, token) } },
      {
        onRequestStart: (...args) => handler.onRequestStart?.(...args),
        onResponseStart: (controller, status, answered, statusMessage) => {
          const nonce = answered['dpop-nonce'];
          if (typeof nonce === 'string') this.nonce = nonce;
          repeats = mayRepeat && status === 401 && String(answered['www-authenticate']).includes('use_dpop_nonce');
          if (!repeats) handler.onResponseStart?.(controller, status, answered, statusMessage);
        },
        onResponseData: (...args) => (repeats ? undefined : handler.onResponseData?.(...args)),
        onResponseEnd: (...args) =>
          repeats ? void this.send(dispatch, request, handler, false) : handler.onResponseEnd?.(...args),
        onResponseError: (...args) => handler.onResponseError?.(...args),
      },
    );
  }

  // Dispatching is synchronous, and `jose` signs only asynchronously.
  private proofOf({ method, origin, path }: Dispatcher.DispatchOptions, token: string): string {
    const claims = encode({
      jti: randomUUID(),
      htm: method,
      htu: `${String(origin)}${path.split('?', 1)[0]}`,
      iat: Math.floor(Date.now() / 1000),
      ath: hash('sha256', token, 'base64url'),
      nonce: this.nonce,
    });
    const signed = `${this.header}.${claims}`;
    return `${signed}.${sign('sha256', Buffer.from(signed), this.signer).toString('base64url')}`;
  }
}

function encode(part: object): string {
  return Buffer.from(JSON.stringify(part)).toString('base64url');
}
