import { randomBytes } from 'node:crypto';
import type { Lease } from './lease.ts';

/** Stands for a verbatim part while the rest is serialised. It is random and never leaves the process, so no input can forge it. */
const MARK = `verbatim${randomBytes(16).toString('hex')}`;

/** The key under which an object keeps the members that were not read. A copy of the object thus loses none of them. */
export const OTHER_MEMBERS = MARK;

const MARKED = new RegExp(`(?:"${MARK}":)?"${MARK}"`);

let met: Verbatim[] = [];

/** A part of a large message that the bridge passes on as the bytes that came, without parsing it. */
export class Verbatim {
  readonly #parts: readonly Buffer[];
  readonly #lease: Lease;

  constructor(parts: readonly Buffer[], lease: Lease) {
    this.#parts = parts;
    this.#lease = lease;
  }

  get parts(): readonly Buffer[] {
    return this.#parts;
  }

  get lease(): Lease {
    return this.#lease;
  }

  toJSON(): string {
    met.push(this);
    return MARK;
  }
}

/** JSON text that has verbatim parts. Whoever keeps it past this turn of the loop retains its leases. */
export interface Spliced {
  readonly parts: readonly Buffer[];
  readonly leases: ReadonlySet<Lease>;
}

export type Encoded = string | Spliced;

/** Runs a serialiser, and puts the bytes of each verbatim part that it met in that part's place. */
export function splice(serialise: () => string): Encoded {
  if (met.length > 0) met = [];
  const text = serialise();
  if (met.length === 0) return text;
  const verbatims = met.splice(0);
  return {
    parts: text.split(MARKED).flatMap((between, at) => [Buffer.from(between), ...(verbatims[at]?.parts ?? [])]),
    leases: new Set(verbatims.map(({ lease }) => lease)),
  };
}

/** The leases of the verbatim parts in a value. */
export function leasesIn(value: unknown): ReadonlySet<Lease> {
  const encoded = splice(() => JSON.stringify(value));
  return typeof encoded === 'string' ? new Set() : encoded.leases;
}
