import { isPlainPath, secretsInText } from './address-secrets.ts';
import { isMixed, isOpaque, natureOf } from './secret-names.ts';

/** Under a name that says nothing, a shorter value is more likely a setting. */
const MIN_UNNAMED_LENGTH = 12;

/**
 * The credentials among stored headers or variables. All of these are stored as secrets, but some are settings such as a
 * region or a folder, and masking those in results would make the results wrong.
 */
export function credentialsAmong(values: Readonly<Record<string, string>>): string[] {
  return Object.entries(values).flatMap(([name, value]) => {
    if (isPlainPath(value)) return [];
    const nature = natureOf(name);
    const isWhole = nature === 'secret' || (nature === 'unknown' && looksLikeCredential(name, value));
    const within = nature === 'setting' && !/[:=]/.test(value) ? [] : secretsInText(value);
    return [...(isWhole ? [value, ...partsOf(name, value)] : []), ...within];
  });
}

/** A header of a server's own is nearly always a credential. A variable is as often a name, which seldom has digits. */
function looksLikeCredential(name: string, value: string): boolean {
  if (value.length < MIN_UNNAMED_LENGTH || value.includes('://')) return false;
  return isOpaque(value) || (!value.includes('/') && (name.includes('-') || isMixed(value)));
}

/** A server may quote a token without its scheme, one cookie of several, or a login that it has decoded. */
function partsOf(name: string, value: string): string[] {
  if (/^cookie$/i.test(name)) return value.match(/(?<==)[^;]{12,}/g) ?? [];
  const [, scheme, token] = /^([A-Za-z]+) (\S+)$/.exec(value) ?? [];
  if (!token) return [];
  const login = /^basic$/i.test(scheme!) ? Buffer.from(token, 'base64').toString() : '';
  return [token, login, login.slice(login.indexOf(':') + 1)];
}
