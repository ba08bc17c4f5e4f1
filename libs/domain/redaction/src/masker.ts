import type { MaskKind } from '@sluice/contracts';
import { ExactNumber, isObject, type JsonObject, mediaAt } from '@sluice/protocol';
import { CREDENTIALS, isNamedSecret } from './detectors/credentials.ts';
import type { Detector } from './detectors/detector.ts';
import { CARD, EMAIL, IBAN, IPV4, IPV6, PHONE, SSN } from './detectors/personal-data.ts';

export type MaskCounts = Partial<Record<MaskKind, number>>;

/** The order matters: a URL's password looks like the start of an address, and an IBAN's middle like a card. */
const DETECTORS: readonly (readonly [MaskKind, readonly Detector[]])[] = [
  ['credential', CREDENTIALS],
  ['email', [EMAIL]],
  ['iban', [IBAN]],
  ['card', [CARD]],
  ['ssn', [SSN]],
  ['phone', [PHONE]],
  ['ip', [IPV4, IPV6]],
];

const MIN_FOUND = 6;

export class TooMuchText extends Error {}

export class Masker {
  readonly counts: MaskCounts = {};
  private readonly detectors: typeof DETECTORS;

  constructor(
    private readonly kinds: readonly MaskKind[],
    private lengthLeft = Infinity,
    private readonly onFound?: (value: string) => void,
  ) {
    this.detectors = DETECTORS.filter(([kind]) => kinds.includes(kind));
  }

  text(given: string): string {
    if (given.length < MIN_FOUND) return given;
    if ((this.lengthLeft -= given.length) < 0) throw new TooMuchText();
    let text = given;
    for (const [kind, detectors] of this.detectors) {
      for (const { pattern, accepts } of detectors) {
        text = text.replace(pattern, (match: string, group: unknown) => {
          const lead = typeof group === 'string' ? group : '';
          const found = match.slice(lead.length);
          return found.startsWith('MASKED_') || accepts?.(found) === false ? match : lead + this.mask(kind, found);
        });
      }
    }
    return text;
  }

  /** Masks any JSON, its keys included. `name` is the key that the value stands under. */
  value(value: unknown, name = ''): unknown {
    if (typeof value === 'string')
      return this.kinds.includes('credential') && isNamedSecret(name, value)
        ? this.mask('credential', value)
        : this.text(value);
    if (typeof value === 'number' || value instanceof ExactNumber) {
      const digits = typeof value === 'number' ? String(value) : value.literal;
      const masked = this.kinds.includes('card') && digits.length > 12 ? this.text(digits) : digits;
      return masked === digits ? value : masked;
    }
    if (Array.isArray(value)) return value.map((item) => this.value(item, name));
    return isObject(value) ? this.object(value) : value;
  }

  private object(object: JsonObject): JsonObject {
    return Object.fromEntries(
      Object.entries(object).map(([key, value], at) => {
        const masked = this.text(key);
        // Masked keys are numbered, or two of them would become one.
        const name = masked === key ? key : `${masked}_${at + 1}`;
        // Base64 may hold anything by chance, and a mask would ruin an image or a sound.
        const media = mediaAt(object, key, value);
        return [name, media && media.type !== 'resource' ? value : this.value(value, key)];
      }),
    );
  }

  /** A mask needs no escaping in JSON or a URL, and an address stays one, so that most schemas still fit. */
  private mask(kind: MaskKind, found: string): string {
    this.onFound?.(found);
    this.counts[kind] = (this.counts[kind] ?? 0) + 1;
    return `MASKED_${kind.toUpperCase()}${kind === 'email' ? '@masked.invalid' : ''}`;
  }
}
