import { isObject } from '@sluice/protocol';
import type { KnownCredentials } from './known-credentials.ts';
import { Masker } from './masker.ts';

/** Finds the path to the first credential in some JSON, such as `['headers', 'authorization']`. The path holds no credential itself. */
export function findCredential(json: unknown, known?: KnownCredentials): string[] | undefined {
  const masker = new Masker(['credential']);
  const search = (value: unknown, name: string): string[] | undefined => {
    if (typeof value === 'string') return masker.value(value, name) === value && !known?.areIn(value) ? undefined : [];
    if (!isObject(value) && !Array.isArray(value)) return undefined;
    for (const [key, item] of Object.entries(value)) {
      const masked = known?.areIn(key) ? known.maskText(key) : masker.text(key);
      const below = masked === key ? search(item, Array.isArray(value) ? name : key) : [];
      if (below) return [masked, ...below];
    }
    return undefined;
  };
  return search(json, '');
}
