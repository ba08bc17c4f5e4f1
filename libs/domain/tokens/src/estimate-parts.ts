import { scatter } from './scatter.ts';
import { countTokens } from './tokenizer.ts';

/** A text that is counted `weight` times, because it stands for others that were passed over. */
export interface Part {
  readonly text: string;
  readonly weight: number;
  /** The text is the value of a JSON string, and a model reads it with its escapes. */
  readonly escaped?: boolean;
}

interface Cell {
  readonly part: Part;
  readonly start: number;
  readonly end: number;
  readonly bytes: number;
  readonly roughness: number;
}

/** The tokenizer's time grows with UTF-8 bytes. A text up to `EXACT_BYTES` is counted whole, and a longer one by samples. */
const EXACT_BYTES = 8192;
const SAMPLED_BYTES = 4608;
/** A word this long takes several times as long for each byte. */
const SLOW_RUN = /[\p{L}\p{M}]{100}|\s{100}/u;
const CELL_LENGTH = 32;
const LEAD_LENGTH = 8;
const SURVEYED_CELLS = 2048;
/** No token is longer than this. A cell can't show that, since a run of spaces adds no token to it. */
const MAX_TOKEN = 128;

/** The sum over all parts, within one budget however many they are. The same parts always give the same number. */
export function estimateParts(parts: readonly Part[]): number {
  const length = sum(parts, ({ text, weight }) => text.length * weight);
  if (length <= EXACT_BYTES && isQuickToCount(parts)) {
    return Math.round(sum(parts, (part) => tokensIn(part, 0, part.text.length) * part.weight));
  }
  // Once sorted, even steps meet prose, base64 and white space in their true shares, wherever in the text they lie.
  const cells = survey(parts, length).toSorted((a, b) => a.roughness - b.roughness);
  const bytes = sum(cells, (cell) => cell.bytes) * (1 + (2 * LEAD_LENGTH) / CELL_LENGTH);
  const samples = Math.min(
    cells.length,
    Math.ceil((cells.length * SAMPLED_BYTES) / bytes),
    SAMPLED_BYTES / CELL_LENGTH,
  );
  let density = 0;
  for (let index = 0; index < samples; index++) {
    density += densityOf(cells[Math.floor(((index + 0.5) * cells.length) / samples)]!) / samples;
  }
  return Math.round(length * Math.max(density, 1 / MAX_TOKEN));
}

function isQuickToCount(parts: readonly Part[]): boolean {
  const bytes = sum(parts, ({ text }) => Buffer.byteLength(text));
  return bytes <= EXACT_BYTES / 2 || (bytes <= EXACT_BYTES && !parts.some(({ text }) => SLOW_RUN.test(text)));
}

function survey(parts: readonly Part[], length: number): Cell[] {
  const count = Math.min(SURVEYED_CELLS, Math.ceil(length / CELL_LENGTH));
  const placeOf = (index: number) => ((index + scatter(index)) * length) / count;
  const cells: Cell[] = [];
  let place = placeOf(0);
  let passed = 0;
  for (const part of parts) {
    const next = passed + part.text.length * part.weight;
    for (; place < next && cells.length < count; place = placeOf(cells.length)) {
      cells.push(cellAt(part, Math.min(part.text.length - 1, (place - passed) / part.weight)));
    }
    passed = next;
  }
  return cells;
}

/** A cell's roughness is a cheap guess at its tokens for each character, which only has to sort like beside like. */
function cellAt(part: Part, offset: number): Cell {
  const start = Math.floor(offset / CELL_LENGTH) * CELL_LENGTH;
  const end = Math.min(part.text.length, start + CELL_LENGTH);
  let bytes = 0;
  let changes = 0;
  let before = kindOf(part.text.charCodeAt(Math.max(0, start - 1)));
  for (let index = start; index < end; index++) {
    const code = part.text.charCodeAt(index);
    const kind = kindOf(code);
    bytes += code < 0x80 ? 1 : code < 0x800 ? 2 : 3;
    if (kind !== before && before !== 'space') changes += 2;
    else if (kind === 'digit') changes++;
    before = kind;
  }
  return { part, start, end, bytes, roughness: (bytes + changes) / (end - start) };
}

function kindOf(code: number): 'space' | 'digit' | 'upper' | 'lower' | 'other' {
  if (code >= 0x61 && code <= 0x7a) return 'lower';
  if (code >= 0x41 && code <= 0x5a) return 'upper';
  if (code >= 0x30 && code <= 0x39) return 'digit';
  return code === 0x20 ? 'space' : 'other';
}

/** Counts the tokens that a cell adds to the text before it. Alone, the cell would also pay for the token that its edge splits. */
function densityOf({ part, start, end }: Cell): number {
  const lead = Math.max(0, start - LEAD_LENGTH);
  return (tokensIn(part, lead, end) - tokensIn(part, lead, start)) / (end - start);
}

function tokensIn({ text, escaped }: Part, start: number, end: number): number {
  if (start === end) return 0;
  const piece = text.slice(start, end);
  return countTokens(escaped ? JSON.stringify(piece.toWellFormed()).slice(1, -1) : piece);
}

function sum<Item>(items: readonly Item[], valueOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + valueOf(item), 0);
}
