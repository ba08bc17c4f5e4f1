import { ExactNumber } from './stringify-json.ts';

/** RFC 8785, except that an exact number keeps its digits: two different values never share a form. */
export function canonicalJson(value: unknown): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'null';
  if (value instanceof ExactNumber) return canonicalNumber(value.literal);
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(',')}]`;

  const object = value as Record<string, unknown>;
  let members = '';
  for (const key of Object.keys(object).toSorted()) {
    if (object[key] !== undefined) members += `${members && ','}${JSON.stringify(key)}:${canonicalJson(object[key])}`;
  }
  return `{${members}}`;
}

// A double holds any fifteen digits, so such a literal is only another spelling of its shortest form.
function canonicalNumber(literal: string): string {
  return literal.length <= 15 && !/e[+-]?\d{3}/i.test(literal) ? JSON.stringify(Number(literal)) : literal;
}

/** Orders by UTF-16 code unit, so that no list depends on a machine's locale. */
export function compareText(a: string, b: string): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}
