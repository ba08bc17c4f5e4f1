import { LIMITS } from '@sluice/contracts';
import { EncodedJson, isObject, type JsonObject, parseJson, stringifyJson } from '@sluice/protocol';
import { SCRIPT_TEXT } from '../../answers/present-tool.ts';

/**
 * A value on its way between threads: its JSON, for the other side to parse; bytes of JSON, which stay as they are; a
 * long string; or the fields of an object. So the gateway's thread gets only the few fields that it reads.
 */
export type Packed = string | Uint8Array<ArrayBuffer> | { readonly text: string } | [key: string, value: Packed][];

/** The fields that are read, below an object. `*` stands for any, and `text` for a string of any length. */
export type Opening = { readonly [key: string]: Opening | 'text' };

export const REPLY: Opening = {
  result: {
    _meta: { [SCRIPT_TEXT]: 'text' },
    inputRequests: { '*': { params: {} } },
    requestState: 'text',
    taskId: 'text',
  },
  error: { message: 'text' },
};

const SHORT_JSON = 256;
const SHORT_TEXT = 4096;
const utf8 = new TextEncoder();

export class TooManyFields extends Error {
  constructor() {
    super(`It has more than ${LIMITS.largeAnswerFields} fields beside its content.`);
  }
}

/** Packs one message. */
export class Packer {
  private fieldsLeft: number = LIMITS.largeAnswerFields;

  /** The buffers that must move with the message are added to `buffers`. */
  constructor(readonly buffers: ArrayBuffer[] = []) {}

  /** @throws TooManyFields */
  pack(value: unknown, opening: Opening | 'text' | undefined): Packed {
    if (typeof opening === 'object' && isObject(value)) return this.packFields(value, opening);
    if (typeof value === 'string' && (opening === 'text' || value.length <= SHORT_TEXT)) return { text: value };
    const json = stringifyJson(value);
    if (json.length <= SHORT_JSON) return json;
    const bytes = utf8.encode(json);
    this.buffers.push(bytes.buffer);
    return bytes;
  }

  private packFields(object: JsonObject, opening: Opening): Packed {
    const keys = Object.keys(object).filter((key) => object[key] !== undefined);
    for (const key of keys) this.fieldsLeft -= Math.ceil(key.length / SHORT_JSON) || 1;
    if (this.fieldsLeft < 0) throw new TooManyFields();
    return keys.map((key) => [key, this.pack(object[key], opening[Object.hasOwn(opening, key) ? key : '*'])]);
  }
}

export function unpack(packed: Packed): unknown {
  if (typeof packed === 'string') return parseJson(packed);
  if (packed instanceof Uint8Array) return new EncodedJson([packed]);
  if (!Array.isArray(packed)) return packed.text;
  return Object.fromEntries(packed.map(([key, value]) => [key, unpack(value)]));
}
