import { LIMITS } from '@sluice/contracts';
import { stringifyJson } from '@sluice/protocol';

/** The text of a type, with what is needed to put it into a larger one. */
export interface Type {
  readonly text: string;
  /** How many members the type has as a union, once the compiler has multiplied its intersections out. */
  readonly members: number;
  readonly operator?: '|' | '&';
}

export const plain = (text: string): Type => ({ text, members: 1 });

export const ANY = plain('any');
export const NEVER = plain('never');

/** Any JSON is also a type. TypeScript, unlike JSON, ends a line at U+2028 and U+2029. */
export function literal(value: unknown): string {
  return stringifyJson(value).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029');
}

export function propertyName(name: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(name) ? name : literal(name);
}

/** Makes a one-line comment that can neither end early nor give the compiler a directive. Empty text gives none. */
export function comment(text: string): string {
  const line = text.replaceAll(/\s+/g, ' ').trim().replaceAll('*/', '*\\/').replaceAll('@ts-', '\\@ts-');
  return line && `/** ${line} */ `;
}

export function operand({ text, operator }: Type): string {
  return operator ? `(${text})` : text;
}

export function union(types: readonly Type[]): Type {
  if (types.includes(ANY)) return ANY;
  const parts = distinct(types).filter((type) => type !== NEVER);
  if (parts.length <= 1) return parts[0] ?? NEVER;
  const members = parts.reduce((sum, part) => sum + part.members, 0);
  return { text: parts.map(({ text }) => text).join(' | '), members, operator: '|' };
}

/** The compiler refuses too large a product of unions, so a part that would make one is left out. That only widens the type. */
export function intersection(types: readonly Type[]): Type {
  const parts: Type[] = [];
  let members = 1;
  for (const type of distinct(types)) {
    if (type === ANY || (parts.length > 0 && members * type.members > LIMITS.declaredCombinations)) continue;
    parts.push(type);
    members *= type.members;
  }
  if (parts.length <= 1) return parts[0] ?? ANY;
  return { text: parts.map(operand).join(' & '), members, operator: '&' };
}

function distinct(types: readonly Type[]): Type[] {
  return [...new Map(types.map((type) => [type.text, type])).values()];
}
