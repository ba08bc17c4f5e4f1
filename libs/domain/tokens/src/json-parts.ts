import { isObject, stringifyJson } from '@sluice/protocol';
import type { Part } from './estimate-parts.ts';
import { JsonSizes } from './json-size.ts';
import { visitSample } from './scatter.ts';

/** A value up to this size is serialised whole. */
const SMALL_SIZE = 16_384;
/** Work is in units of size. Nothing is passed over until this much is done. */
const FULL_WORK = 131_072;
const PART_WORK = 64;
const SAMPLES_PER_LIST = 128;
const RUN_ITEMS = 32;

/** The JSON text of each value, or a fair sample of it: serialising all of a big value would hold the event loop. */
export function jsonParts(values: readonly unknown[], weight: number): Part[] {
  if (values.length === 0) return [];
  const sizes = new JsonSizes();
  const sampler = new Sampler(sizes);
  sampler.addEach(values, 1);
  // Branches differ so much in size that a sample tells what the text is like, and not how much of it there is.
  const scale = weight * (sampler.whole ? 1 : sizes.estimate(values) / sampler.size);
  return scale === 1 ? sampler.parts : sampler.parts.map((part) => ({ ...part, weight: part.weight * scale }));
}

class Sampler {
  readonly parts: Part[] = [];
  /** The size of the JSON that the parts stand for. */
  size = 0;
  whole = true;
  private work = 0;

  constructor(private readonly sizes: JsonSizes) {}

  addEach(values: readonly unknown[], weight: number): void {
    this.sample(values.length, (index, stride) => this.add(values[index], weight * stride));
  }

  private add(value: unknown, weight: number, key = ''): void {
    const label = key && `${JSON.stringify(key)}:`;
    const size = this.sizes.upTo(value, SMALL_SIZE);
    const small = size <= SMALL_SIZE;
    this.work += PART_WORK + key.length + Math.min(size, SMALL_SIZE);
    this.size += weight * (key.length + (small || typeof value === 'string' ? size : 0));
    this.parts.push({ text: small ? label + stringifyJson(value) : label, weight });
    if (small) return;
    if (typeof value === 'string') {
      this.parts.push({ text: value, weight, escaped: true });
    } else if (Array.isArray(value)) {
      this.addList(value, weight);
    } else if (isObject(value)) {
      const keys = this.sizes.keysOf(value);
      this.sample(keys.length, (index, stride) => this.addField(keys[index]!, value[keys[index]!], weight * stride));
    }
  }

  /** Items are added in runs, because the punctuation between small items merges into fewer tokens than they have apart. */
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
    if (key.length <= SMALL_SIZE) this.add(value, weight, key);
    else for (const half of [key, value]) this.add(half, weight);
  }

  /** Samples thin out steeply as the work grows, so that the whole stays bounded however lists are nested. */
  private sample(count: number, visit: (index: number, stride: number) => void): void {
    const stride = () => (this.work < FULL_WORK ? 1 : (count / SAMPLES_PER_LIST) * (this.work / FULL_WORK) ** 2);
    visitSample(count, stride, (index, length) => {
      if (length > 1) this.whole = false;
      visit(index, length);
    });
  }
}
