import { isObject, type JsonObject } from '@sluice/protocol';
import { visitSample } from './scatter.ts';

/** A size is the characters of keys and strings, and this much for each value. */
const VALUE_SIZE = 8;
/** Nothing is passed over until this many values have been met. */
const FULL_VALUES = 60_000;
const SAMPLES_PER_LIST = 512;
const MANY_KEYS = 256;

export class JsonSizes {
  private met = 0;
  /** Listing the keys of a wide object is slow, and it is met once for each of its ancestors. */
  private wide: Map<JsonObject, string[]> | undefined;

  /** The size is exact up to `most`. Beyond that the walk stops, and returns some greater number. */
  upTo(value: unknown, most: number): number {
    let size = ownSize(value);
    if (Array.isArray(value)) {
      for (let index = 0; index < value.length && size <= most; index++) size += this.upTo(value[index], most - size);
    } else if (isObject(value)) {
      for (const key of this.keysOf(value)) {
        if (size > most) break;
        size += key.length + this.upTo(value[key], most - size - key.length);
      }
    }
    return size;
  }

  /** Estimates the size of a whole value. In a very big one, samples thin out steeply, so that the time stays bounded. */
  estimate(value: unknown): number {
    this.met++;
    if (Array.isArray(value)) return VALUE_SIZE + this.sum(value.length, (index) => this.estimate(value[index]));
    if (!isObject(value)) return ownSize(value);
    const keys = this.keysOf(value);
    return VALUE_SIZE + this.sum(keys.length, (index) => keys[index]!.length + this.estimate(value[keys[index]!]));
  }

  keysOf(object: JsonObject): string[] {
    const keys = this.wide?.get(object) ?? Object.keys(object);
    if (keys.length > MANY_KEYS) (this.wide ??= new Map()).set(object, keys);
    return keys;
  }

  private sum(count: number, sizeAt: (index: number) => number): number {
    let size = 0;
    const stride = () => (this.met < FULL_VALUES ? 1 : (count / SAMPLES_PER_LIST) * (this.met / FULL_VALUES) ** 10);
    visitSample(count, stride, (index, weight) => (size += sizeAt(index) * weight));
    return size;
  }
}

function ownSize(value: unknown): number {
  return VALUE_SIZE + (typeof value === 'string' ? value.length : 0);
}
