import { addressesIn, isAddressList, plainAddress } from './addresses.ts';
import { looksLikePath, plainPath } from './paths.ts';

/**
 * Makes a function that gives a text the rule's own spelling, if the text means a path, URL or address that the rule
 * writes out. A rule that writes out none needs no such function.
 */
export function respeller(literals: readonly string[]): ((text: string) => string) | undefined {
  const paths = new Map(
    literals.filter((each) => /[/\\]/.test(each) && /\w/.test(each)).map((each) => [keyOf(each), each]),
  );
  const addresses = new Map(
    literals.filter((each) => /^[^\s@/]+@[^\s@/]+$/.test(each)).map((each) => [plainAddress(each), each]),
  );
  if (paths.size + addresses.size === 0) return undefined;

  const written = new Set(literals);
  return (text) => {
    if (written.has(text)) return text;
    const path = paths.size > 0 && looksLikePath(text) ? paths.get(keyOf(text)) : undefined;
    const listed = addresses.size > 0 && isAddressList(text) ? addressesIn(text) : [];
    return path ?? listed.map((each) => addresses.get(plainAddress(each))).find(Boolean) ?? text;
  };
}

function keyOf(path: string): string {
  return plainPath(path)
    .toLowerCase()
    .replace(/^\/|\/$/g, '');
}
