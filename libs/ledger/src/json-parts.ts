import { isObject, type JsonObject, stringifyJson } from '@sluice/protocol';
import type { Part } from './estimate-parts.ts';
import { visitSample } from './scatter.ts';

/** Sizes and work are in characters, and any value costs about as much time as this many. */
const VALUE_SIZE = 8;
const PART_WORK = 64;
/** A value up to this size is serialised whole. */
const SMALL_SIZE = 16_384;
/** Nothing is passed over until this much work is done. */
const FULL_WORK = 262_144;
const SAMPLES_PER_LIST = 128;
const RUN_ITEMS = 32;
const MANY_KEYS = 256;

/** The JSON text of values, or a fair sample of it: serialising all of a big value would hold the event loop. */
export class JsonParts {
  readonly parts: Part[] = [];
  private work = 0;
  /** Listing the keys of a wide object is slow, and it is met once for each of its ancestors. */
  private wide: Map<JsonObject, string[]> | undefined;

  /** Each value by itself, with nothing between them. */
  addEach(values: readonly unknown[], weight: number): this {
    this.sample(values.length, (index, stride) => this.add(values[index], weight * stride));
    return this;
  }

  /** `label` is the key that the value has in an object. */
  private add(value: unknown, weight: number, label = ''): void {
    const room = this.roomAfter(value, SMALL_SIZE);
    this.work += PART_WORK + SMALL_SIZE - Math.max(0, room);
    if (room >= 0) {
      this.parts.push({ text: label + stringifyJson(value), weight });
      return;
    }
    this.parts.push({ text: label, weight });
    if (typeof value === 'string') {
      this.parts.push({ text: value, weight, escaped: true });
    } else if (Array.isArray(value)) {
      this.addList(value, weight);
    } else if (isObject(value)) {
      const keys = this.keysOf(value);
      this.sample(keys.length, (index, stride) => this.addField(keys[index]!, value[keys[index]!], weight * stride));
    }
  }

  /** In runs, because the punctuation between small items merges into fewer tokens than they have apart. */
  private addList(items: readonly unknown[], weight: number): void {
    if (items.length <= RUN_ITEMS) {
      this.addEach(items, weight);
      return;
    }
    this.sample(Math.ceil(items.length / RUN_ITEMS), (run, stride) =>
      this.add(items.slice(run * RUN_ITEMS, (run + 1) * RUN_ITEMS), weight * stride),
    );
  }

  private addField(key: string, value: unknown, weight: number): void {
    if (value === undefined) return;
    if (key.length <= SMALL_SIZE) {
      this.work += key.length;
      this.add(value, weight, `${JSON.stringify(key)}:`);
    } else {
      this.addEach([key, value], weight);
    }
  }

  /** Samples thin out steeply as the work grows, so that the whole stays bounded however lists are nested. */
  private sample(count: number, visit: (index: number, stride: number) => void): void {
    const stride = () => (this.work < FULL_WORK ? 1 : (count / SAMPLES_PER_LIST) * (this.work / FULL_WORK) ** 3);
    visitSample(count, stride, visit);
  }

  /** What is left of `room` after the value. It stops as soon as that is negative. */
  private roomAfter(value: unknown, room: number): number {
    let left = room - (typeof value === 'string' ? value.length : 0) - VALUE_SIZE;
    if (Array.isArray(value)) {
      for (let index = 0; index < value.length && left >= 0; index++) left = this.roomAfter(value[index], left);
    } else if (isObject(value)) {
      for (const key of this.keysOf(value)) {
        if (left < 0) break;
        left = this.roomAfter(value[key], left - key.length);
      }
    }
    return left;
  }

  private keysOf(object: JsonObject): string[] {
    const keys = this.wide?.get(object) ?? Object.keys(object);
    if (keys.length > MANY_KEYS) (this.wide ??= new Map()).set(object, keys);
    return keys;
  }
}
