import { credentialsAmong, maskSecrets, secretsInArguments, secretsInText, spellingsOf } from '@sluice/secrets';
import type { Target } from './target.ts';

const JWT = /^eyJ[\w-]+\.[\w-]+\.[\w-]+$/;

/** A target lasts as long as its server's settings do, and every call needs these. */
const spellings = new WeakMap<Target, readonly string[]>();

function credentialsOf(target: Target): readonly string[] {
  let found = spellings.get(target);
  if (!found) {
    const inAddress = target.kind === 'url' ? secretsInText(target.url) : secretsInArguments(target.args);
    spellings.set(target, (found = spellingsOf([...inAddress, ...storedValuesOf(target).flatMap(credentialsAmong)])));
  }
  return found;
}

/**
 * Every spelling of the credentials that a server is given, which it must not hand on. Of the headers that are `added` to
 * one request only a signed identity is one, since the rest just name the caller.
 */
export function credentialsWith(
  target: Target,
  added: Readonly<Record<string, string>> | undefined,
): readonly string[] {
  const own = credentialsOf(target);
  return added ? [...Object.values(added).filter((value) => JWT.test(value)), ...own] : own;
}

/** For failures and logs, which can spare the stored values that are only settings too. */
export function withoutSecrets(text: string, target: Target): string {
  return maskSecrets(text, [
    ...credentialsOf(target),
    ...storedValuesOf(target).flatMap((values) => Object.values(values)),
  ]);
}

function storedValuesOf(target: Target): Readonly<Record<string, string>>[] {
  return target.kind === 'url' ? [target.headers] : [target.env, target.template?.values ?? {}];
}
