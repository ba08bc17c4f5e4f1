/** What proves to the gateway who is calling. */
export interface Credential {
  /** Undefined before a first sign-in. */
  bearer(): Promise<string | undefined>;
  /** Tries for a better bearer than the one that got a 401. Only if `attended` may it open a browser. */
  replace(refused: string | undefined, attended: boolean): Promise<boolean>;
  /** Tries for the scopes that a 403 names in its `WWW-Authenticate`. */
  widen(challenge: string): Promise<boolean>;
  /** What to do if the gateway refuses it all the same. */
  readonly advice: string;
}

export async function credentialFor(url: URL): Promise<Credential> {
  const key = process.env.SLUICE_KEY?.trim();
  if (!key) return new (await import('../oauth/oauth-credential.ts')).OAuthCredential(url);
  // Left to fetch, the error would quote it.
  if (!/^[!-~]+$/.test(key)) throw new Error('SLUICE_KEY must hold a key alone, with no "Bearer" and no spaces.');
  return {
    bearer: () => Promise.resolve(key),
    replace: () => Promise.resolve(false),
    widen: () => Promise.resolve(false),
    advice: 'Check the URL and the key in SLUICE_KEY, or unset it to sign in with a browser.',
  };
}
