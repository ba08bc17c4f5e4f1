import { credentialsAmong, spellingsOf } from '@sluice/secrets';
import type { Target } from '../model/target.ts';
import type { Driver, Values } from './driver.ts';

const JWT = /^eyJ[\w-]+\.[\w-]+\.[\w-]+$/;

/** A target lasts as long as its server's settings do, and every call needs these. */
const spellings = new WeakMap<Target, readonly string[]>();

/**
 * Every spelling of the credentials that a server is given, which it must not hand on. Of the headers that are `added` to
 * one request only a signed identity is one, since the rest just name the caller.
 */
export function credentialsWith(driver: Driver, target: Target, added?: Values): readonly string[] {
  let own = spellings.get(target);
  if (!own) {
    const { inAddress, stored } = driver.secretsIn(target);
    spellings.set(target, (own = spellingsOf([...inAddress, ...stored.flatMap(credentialsAmong)])));
  }
  return added ? [...Object.values(added).filter((value) => JWT.test(value)), ...own] : own;
}
