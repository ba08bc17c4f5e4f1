import { canonicalJson } from '@sluice/protocol';

/** For telling a `PUT` that changes nothing, whatever the order of its keys. */
export function isSameJson(a: unknown, b: unknown): boolean {
  return canonicalJson(a) === canonicalJson(b);
}
