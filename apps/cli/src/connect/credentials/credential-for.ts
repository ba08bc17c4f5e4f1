import type { Credential } from './credential.ts';

export async function credentialFor(url: URL): Promise<Credential> {
  const key = process.env.SLUICE_KEY?.trim();
  if (!key) return new (await import('./oauth-credential.ts')).OAuthCredential(url);
  // The key is checked here, because fetch's error for a bad header would quote it.
  if (!/^[!-~]+$/.test(key)) throw new Error('SLUICE_KEY must hold a key alone, with no "Bearer" and no spaces.');
  return {
    bearer: () => Promise.resolve(key),
    replace: () => Promise.resolve(false),
    widen: () => Promise.resolve(false),
    advice: 'Check the URL and the key in SLUICE_KEY, or unset it to sign in with a browser.',
  };
}
