import { LIMITS } from '@sluice/contracts';
import { ExactNumber, isObject } from '@sluice/protocol';

/** Each value counts for this much beside its text. */
const VALUE_SIZE = 10;
const WHOLE = /^(-?\d{1,400})(?:\.0+)?$/;

export class UnfitValue extends Error {}

export class CelValues {
  size = 0;

  constructor(private readonly respell?: (text: string) => string) {}

  of(value: unknown): unknown {
    this.size += VALUE_SIZE + (typeof value === 'string' ? value.length : 0);
    if (this.size > LIMITS.ruleInputSize) throw new UnfitValue('the arguments that it reads are too large');
    if (typeof value === 'string') return this.respell?.(value) ?? value;
    if (typeof value === 'number') return numberOf(value);
    if (value instanceof ExactNumber) return exactNumberOf(value);
    if (Array.isArray(value)) return value.map((item) => this.of(item));
    // An object becomes a Map, so that an argument named `constructor` or `__proto__` is one like any other.
    return isObject(value) ? new Map(Object.entries(value).map(([key, item]) => [this.of(key), this.of(item)])) : value;
  }
}

/** JSON has one kind of number, so 5 and 5.0 must be judged alike: both are an `int`. */
function numberOf(value: number): bigint | number {
  return Number.isInteger(value) ? BigInt(value) : value;
}

function exactNumberOf({ literal }: ExactNumber): bigint | number {
  const digits = WHOLE.exec(literal)?.[1];
  if (digits !== undefined) return BigInt(digits);
  // The server may read the digits that a double has lost, and so act on another number than the rule saw.
  if (Math.abs(Number(literal)) > Number.MAX_SAFE_INTEGER) throw new UnfitValue('a number is out of range');
  return numberOf(Number(literal));
}
