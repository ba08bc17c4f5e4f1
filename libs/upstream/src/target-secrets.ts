import { credentialsAmong, maskSecrets, secretsInArguments, secretsInText, spellingsOf } from '@sluice/secrets';
import type { Target } from './target.ts';

/** A target lasts as long as its server's settings do, and every call needs these. */
const spellings = new WeakMap<Target, readonly string[]>();

/** Every spelling of the credentials that a server is given, which it must not hand on to a caller. */
export function credentialsOf(target: Target): readonly string[] {
  let found = spellings.get(target);
  if (!found) {
    const inAddress = target.kind === 'url' ? secretsInText(target.url) : secretsInArguments(target.args);
    spellings.set(target, (found = spellingsOf([...inAddress, ...storedValuesOf(target).flatMap(credentialsAmong)])));
  }
  return found;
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
