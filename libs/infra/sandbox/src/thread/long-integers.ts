import { randomBytes } from 'node:crypto';

/** Begins the strings that stand for integers past 2^53, which a script has as BigInt. No server knows it. */
export const INTEGER_TAG = `integer:${randomBytes(12).toString('hex')}:`;

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const TAGGED = new RegExp(`"${INTEGER_TAG}(-?\\d+)"`, 'g');

/** Undefined if the text is not JSON, or has no such integer. */
export function tagLongIntegers(text: string): string | undefined {
  if (!/\d{16}/.test(text) || !isJson(text)) return undefined;
  const tagged = text.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${INTEGER_TAG}${token}"` : token,
  );
  return tagged.length === text.length ? undefined : tagged;
}

export function untagLongIntegers(json: string): string {
  return json.replace(TAGGED, '$1');
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
