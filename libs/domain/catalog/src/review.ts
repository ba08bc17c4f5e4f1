import type { DefinitionKind, Meanwhile, ServerOptions } from '@sluice/contracts';
import { canonicalJson, isObject, type JsonObject } from '@sluice/protocol';

export interface Arrival {
  readonly kind: DefinitionKind;
  readonly flagged: boolean;
  readonly inFirstListing: boolean;
}

export function waitsForReview(review: ServerOptions['review'], { kind, flagged, inFirstListing }: Arrival): boolean {
  if (flagged || review === 'all') return true;
  // Resources are data, such as files, and come and go all day.
  return review === 'changes' && !inFirstListing && kind !== 'resource';
}

/** Decides what callers get while `body` waits for review. `approved` is the version before it. */
export function meanwhileOf(body: JsonObject, flagged: boolean, approved: JsonObject | undefined): Meanwhile {
  if (!approved) return 'hidden';
  const sameShape = canonicalJson(withoutProse(body)) === canonicalJson(withoutProse(approved));
  return sameShape && !flagged ? 'stand-in' : 'suspended';
}

const PROSE = new Set(['description', 'title', 'text']);

/** Below these keys a "description" is a value that has an effect. */
const VALUES = new Set(['annotations', '_meta', 'const', 'default', 'enum']);

function withoutProse(value: unknown, keysAreNames = false): unknown {
  if (Array.isArray(value)) return value.map((item) => withoutProse(item));
  if (!isObject(value)) return value;
  const entries = Object.entries(value).flatMap(([key, part]): [string, unknown][] => {
    if (keysAreNames) return [[key, withoutProse(part)]];
    if (PROSE.has(key) && typeof part === 'string') return [];
    return [[key, VALUES.has(key) ? part : withoutProse(part, key === 'properties')]];
  });
  return Object.fromEntries(entries);
}
