import { isUtf8 } from 'node:buffer';

const WRAPPED = /^=\?base64\?(.*)\?=$/s;
const PLAIN = /^[\x21-\x7e](?:[\x20-\x7e]*[\x21-\x7e])?$/;

/** The form that a value takes in `Mcp-Name` and `Mcp-Param-*`. */
export function encodeHeaderValue(value: string): string {
  return PLAIN.test(value) && !WRAPPED.test(value) ? value : `=?base64?${Buffer.from(value).toString('base64')}?=`;
}

/** Undefined if the wrapper holds anything but padded base64 of UTF-8. */
export function decodeHeaderValue(value: string): string | undefined {
  const encoded = WRAPPED.exec(value)?.[1];
  if (encoded === undefined) return value;
  const bytes = Buffer.from(encoded, 'base64');
  return bytes.toString('base64') === encoded && isUtf8(bytes) ? bytes.toString() : undefined;
}
