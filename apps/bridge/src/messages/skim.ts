import type { Pausable } from '@sluice/overload';
import { parseJson } from '@sluice/protocol';
import type { Lease } from './lease.ts';
import { type Container, type Member, Scanner } from './scanner.ts';
import { OTHER_MEMBERS, Verbatim } from './verbatim.ts';

/** A message up to this size is parsed whole, and counts against no budget. Of a larger one, about this much is parsed. */
export const SMALL_BYTES = 64 * 1024;

/** A byte in a string costs about this share of what another does. */
const TEXT_WEIGHT = 1 / 16;

/** A member this light is always parsed, so that an id or a cursor is read wherever it stands. */
const LIGHT_WEIGHT = 256;

/**
 * Reads a large message's envelope and its small members, and leaves its bulk `Verbatim`. The parts are at most about
 * 64 KB each. Throws a `SyntaxError`.
 */
export function* skim(parts: readonly Buffer[], lease: Lease): Pausable<unknown> {
  const scanner = new Scanner();
  for (const part of parts) {
    scanner.write(part);
    yield;
  }

  let allowance = SMALL_BYTES;
  const parse = (start: number, end: number) => parseJson(Buffer.concat(cut(parts, start, end)).toString());

  function* valueOf({ valueStart, end, syntaxBytes, inner }: Member): Pausable<unknown> {
    const weight = syntaxBytes + (end - valueStart) * TEXT_WEIGHT;
    yield;
    if (weight > Math.max(allowance, LIGHT_WEIGHT))
      return inner ? yield* assemble(inner) : new Verbatim(cut(parts, valueStart, end), lease);
    allowance -= weight;
    return parse(valueStart, end);
  }

  function* assemble({ isBatch, members, others }: Container): Pausable<unknown> {
    const values: unknown[] = [];
    for (const member of members) values.push(yield* valueOf(member));
    if (isBatch) return values;
    const entries = members.map(({ start, valueStart }, at) => [parse(start, valueStart - 1), values[at]]);
    if (others) entries.push([OTHER_MEMBERS, new Verbatim(cut(parts, others.start, others.end), lease)]);
    return Object.fromEntries(entries);
  }

  return yield* assemble(scanner.end());
}

function cut(parts: readonly Buffer[], start: number, end: number): Buffer[] {
  const pieces: Buffer[] = [];
  let offset = 0;
  for (const part of parts) {
    if (offset >= end) break;
    if (offset + part.length > start) pieces.push(part.subarray(Math.max(0, start - offset), end - offset));
    offset += part.length;
  }
  return pieces;
}
