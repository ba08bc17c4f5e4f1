import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';

/** One of OWASP's equivalent settings, at 32 MB. The name is stored with each hash, so that another can follow. */
const SCHEME = 'scrypt-15-8-3';
const COST = { N: 2 ** 15, r: 8, p: 3, maxmem: 64 * 1024 * 1024 };

function derive(password: string, salt: string): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    scrypt(password.normalize('NFKC'), salt, 32, COST, (error, key) => (error ? reject(error) : resolve(key)));
  });
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('base64url');
  return [SCHEME, salt, (await derive(password, salt)).toString('base64url')].join('$');
}

/** Takes as long when there is no hash, so that time doesn't tell which names exist. */
export async function isPasswordOf(password: string, stored: string | null | undefined): Promise<boolean> {
  const [scheme, salt = '', expected = ''] = stored?.split('$') ?? [];
  const derived = await derive(password, salt);
  return scheme === SCHEME && timingSafeEqual(derived, Buffer.from(expected, 'base64url'));
}
