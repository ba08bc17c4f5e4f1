import { unescape } from 'node:querystring';
import { SECRET_MASK } from './address-secrets.ts';

const MIN_SECRET = 6;

/** Hides stored secrets in text that a server or a command produced, such as an error that quotes a header. */
export function maskSecrets(text: string, secrets: Iterable<string>): string {
  // A server may quote the token of "Bearer TOKEN" without its scheme.
  const quotable = [...secrets].flatMap((secret) => [secret, secret.slice(secret.indexOf(' ') + 1)]);
  return spellingsOf(quotable).reduce((masked, spelling) => masked.replaceAll(spelling, SECRET_MASK), text);
}

/** How secrets may be written: as they are, inside JSON, and in or out of a URL. The longest come first. */
export function spellingsOf(secrets: readonly string[]): string[] {
  const spellings = secrets.flatMap((secret) =>
    secret.length < MIN_SECRET
      ? []
      : [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret.toWellFormed()), unescape(secret)],
  );
  return [...new Set(spellings)].toSorted((a, b) => b.length - a.length);
}
