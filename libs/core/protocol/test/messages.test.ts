import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  decodeHeaderValue,
  encodeHeaderValue,
  encodeResponse,
  forwardableMeta,
  MODERN_ENVELOPE,
  parseJson,
  readMessage,
  type RpcRequest,
} from '../src/index.ts';

describe('a JSON-RPC message', () => {
  it.each([
    ['request', { id: 0, method: 'ping' }],
    ['notification', { method: 'ping', params: {} }],
    ['response', { id: 'a', result: {} }],
    ['response', { id: null, error: { code: -32700 } }],
    [undefined, { id: null, method: 'ping' }],
    [undefined, { id: 1, method: 'ping', params: [] }],
    [undefined, { id: 1 }],
    [undefined, { jsonrpc: '1.0', id: 1, method: 'ping' }],
  ])('is read as %s: %j', (kind, fields) => {
    expect(readMessage({ jsonrpc: '2.0', ...fields })?.kind).toBe(kind);
  });

  it('is answered under its own id, however large', () => {
    const { id } = readMessage(parseJson('{"jsonrpc":"2.0","id":9007199254740993,"method":"ping"}')) as RpcRequest;
    expect(encodeResponse(id, { result: {} })).toBe('{"jsonrpc":"2.0","id":9007199254740993,"result":{}}');
  });

  it('passes on its `_meta` without the keys of one hop or of Sluice', () => {
    const meta = { ...MODERN_ENVELOPE, progressToken: 1, 'sluice/window': 'w', traceparent: 't', 'example/own': {} };
    expect(forwardableMeta(meta)).toEqual({ traceparent: 't', 'example/own': {} });
  });
});

describe('a header value', () => {
  it('travels as printable ASCII and comes back the same', () => {
    const values = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.string().map((inner) => `=?base64?${inner}?=`),
    );
    const survives = fc.property(values, (value) => {
      expect(encodeHeaderValue(value)).toMatch(/^[!-~]([ -~]*[!-~])?$/);
      expect(decodeHeaderValue(encodeHeaderValue(value))).toBe(value);
    });
    fc.assert(survives, { seed: 20260728, numRuns: 500 });
  });

  it('is left alone if plain, and refused if its wrapper is malformed', () => {
    expect(encodeHeaderValue('get weather')).toBe('get weather');
    expect(['=?base64?YQ?=', '=?base64?Y Q==?='].map(decodeHeaderValue)).toEqual([undefined, undefined]);
  });
});
