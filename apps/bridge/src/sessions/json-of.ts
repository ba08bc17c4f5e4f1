import type { LargeText } from '@sluice/mcp-client';
import type { Pausable } from '@sluice/overload';

const [LINE_FEED, CARRIAGE_RETURN, SPACE] = [0x0a, 0x0d, 0x20];
const BYTE_ORDER_MARK = Buffer.from('\uFEFF');
const DATA_FIELD = Buffer.from('data:');
const PART_BYTES = 64 * 1024;

/** Copies the JSON out of a large body or event, and frees that. `eventsource-parser` would need the event as one string. */
export function* jsonOf({ bytes, isEvent }: LargeText): Pausable<Buffer[]> {
  const whole = Buffer.from(bytes, 0, bytes.byteLength);
  const text = startsWith(whole, BYTE_ORDER_MARK) ? whole.subarray(BYTE_ORDER_MARK.length) : whole;
  const json = Buffer.allocUnsafeSlow(text.length + 1);
  let length = 0;
  for (const line of isEvent ? linesOf(text) : [text]) {
    yield;
    if (isEvent && !startsWith(line, DATA_FIELD)) continue;
    for (let at = isEvent ? DATA_FIELD.length : 0; at < line.length; at += PART_BYTES) {
      length += line.copy(json, length, at, Math.min(at + PART_BYTES, line.length));
      yield;
    }
    json[length++] = SPACE;
  }
  bytes.resize(0);
  return Array.from({ length: Math.ceil(length / PART_BYTES) }, (_, at) =>
    json.subarray(at * PART_BYTES, Math.min((at + 1) * PART_BYTES, length)),
  );
}

function* linesOf(text: Buffer): Generator<Buffer> {
  const find = (byte: number, from: number) => {
    const at = text.indexOf(byte, from);
    return at === -1 ? text.length : at;
  };
  let [lineFeed, carriageReturn] = [-1, -1];
  for (let start = 0; start < text.length;) {
    if (lineFeed < start) lineFeed = find(LINE_FEED, start);
    if (carriageReturn < start) carriageReturn = find(CARRIAGE_RETURN, start);
    const end = Math.min(lineFeed, carriageReturn);
    yield text.subarray(start, end);
    start = end + 1;
  }
}

function startsWith(bytes: Buffer, prefix: Buffer): boolean {
  return prefix.equals(bytes.subarray(0, prefix.length));
}
