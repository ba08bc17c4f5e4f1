import { canonicalJson } from '@sluice/protocol';

/** The order of keys makes no difference. */
export function isSameJson(a: unknown, b: unknown): boolean {
  return canonicalJson(a) === canonicalJson(b);
}
