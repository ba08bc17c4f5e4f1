import { isObject } from '@sluice/protocol';
import { Masker } from './masker.ts';

const MASK = 'MASKED_CREDENTIAL';

/** A shorter piece of a credential tells little, and is found in other text by chance. */
const PIECE_LENGTH = 8;

/** A shorter credential is a URL's password, which may be an ordinary word. */
const DISTINCT_LENGTH = 16;

/** Each credential counts as its length and this much more, which bounds their number too. */
const CREDENTIAL_WEIGHT = 1000;
const MAX_WEIGHT = 100_000;

/**
 * Credentials that were found by their shape or their name. They are then recognised without either, also in pieces.
 * Once there are too many to remember, every text counts as one.
 */
export class KnownCredentials {
  private readonly values = new Set<string>();
  private readonly pieces = new Set<string>();
  private weight = 0;

  /** `values` are the `known` of another. */
  constructor(values: readonly string[] = []) {
    for (const value of values) this.add(value);
  }

  get known(): string[] {
    return [...this.values];
  }

  get isEmpty(): boolean {
    return this.weight === 0;
  }

  /** Remembers the credentials in some JSON, and returns the JSON with masks in their place. */
  learn(json: unknown): unknown {
    return new Masker(['credential'], Infinity, (value) => this.add(value)).value(json);
  }

  /** Whether the text holds a known credential whole. */
  areIn(text: string): boolean {
    if (this.weight > MAX_WEIGHT) return true;
    return [...this.values].some((value) => value.length >= DISTINCT_LENGTH && text.includes(value));
  }

  maskText(text: string): string {
    if (this.isEmpty || text === '') return text;
    if (this.weight > MAX_WEIGHT) return MASK;
    let masked = '';
    let end = -1;
    for (let at = 0; at + PIECE_LENGTH <= text.length; at++) {
      if (!this.pieces.has(text.slice(at, at + PIECE_LENGTH))) continue;
      if (at > end) masked += text.slice(Math.max(end, 0), at) + MASK;
      end = at + PIECE_LENGTH;
    }
    const short = [...this.values].filter(({ length }) => length < PIECE_LENGTH && length > 0);
    return short
      .filter((value) => !MASK.includes(value))
      .reduce((rest, value) => rest.replaceAll(value, MASK), masked + text.slice(Math.max(end, 0)));
  }

  maskJson(json: unknown): unknown {
    if (this.isEmpty) return json;
    if (typeof json === 'string') return this.maskText(json);
    if (Array.isArray(json)) return json.map((item) => this.maskJson(item));
    if (!isObject(json)) return json;
    return Object.fromEntries(
      Object.entries(json).map(([key, value], at) => [
        this.areIn(key) ? `${MASK}_${at + 1}` : key,
        this.maskJson(value),
      ]),
    );
  }

  private add(value: string): void {
    if (this.values.has(value) || this.weight > MAX_WEIGHT) return;
    this.weight += value.length + CREDENTIAL_WEIGHT;
    this.values.add(value);
    for (let at = 0; at + PIECE_LENGTH <= value.length; at++) this.pieces.add(value.slice(at, at + PIECE_LENGTH));
  }
}
