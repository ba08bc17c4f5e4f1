import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { randomBytes } from 'node:crypto';
import zlib from 'node:zlib';
import { LIMITS } from '@sluice/contracts';
import { Egress } from '@sluice/egress';
import { describe, expect, it, onTestFinished } from 'vitest';
import { CookieJar, postRequest, type PostOptions, readEventStream, readMessages } from '../src/index.ts';

const STREAM = { 'content-type': 'text/event-stream' };
const ANSWER = '{"jsonrpc":"2.0","id":1,"result":{"é":1}}';
const PROGRESS = 'data: {"jsonrpc":"2.0","method":"notifications/progress"}\n\n';
const { zstdCompressSync } = zlib as { zstdCompressSync?: (text: string) => Buffer };

async function serverThat(respond: (response: ServerResponse, path?: string) => unknown) {
  const server = createServer((incoming, response) => void respond(response, incoming.resume().url));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const egress = new Egress({ allow: ['127.0.0.1'], services: [] });
  onTestFinished(async () => {
    await egress.close();
    server.close().closeAllConnections();
  });
  const url = new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  const address = { dispatcher: egress.dispatcher, url, headers: {} };
  const post = async (options: Partial<PostOptions> = {}) =>
    (await postRequest({ ...address, method: 'POST', body: '{}' }, { id: 1, ...options })).reply;
  return { address, post };
}

const answerOf = async (headers: Record<string, string>, body: string | Buffer, status = 200) =>
  (await serverThat((response) => response.writeHead(status, headers).end(body))).post();

describe('a compressed answer', () => {
  it.each<[string, (text: string) => Buffer]>([
    ['gzip', zlib.gzipSync],
    ['X-GZIP', zlib.gzipSync],
    ['deflate', zlib.deflateSync],
    ['br', zlib.brotliCompressSync],
    ['gzip, br', (text) => zlib.brotliCompressSync(zlib.gzipSync(text))],
    ['identity', (text) => Buffer.from(text)],
    ['utf-8', (text) => Buffer.from(text)],
  ])('is read from %s, as JSON, as a stream and as an error', async (encoding, compress) => {
    const headers = { 'content-encoding': encoding };
    expect(await answerOf(headers, compress(ANSWER))).toEqual({ result: { é: 1 } });
    expect(await answerOf({ ...headers, ...STREAM }, compress(`data: ${ANSWER}\n\n`))).toEqual({ result: { é: 1 } });
    await expect(answerOf(headers, compress('Try later.'), 503)).rejects.toThrow('503: Try later.');
    await expect(answerOf(headers, '', 401)).rejects.toMatchObject({ reason: 'unauthorized' });
  });

  it('is read from zstd where Node has it, and is explained elsewhere', async () => {
    const reply = answerOf({ 'content-encoding': 'zstd' }, zstdCompressSync?.(ANSWER) ?? 'unreadable');
    const outcome = await reply.catch((error: Error) => error.message);
    expect(JSON.stringify(outcome)).toContain(zstdCompressSync ? '{"result":{"é":1}}' : 'Node 22.15');
  });

  it.each([
    ['gzip', zlib.createGzip],
    ['deflate', zlib.createDeflate],
    ['br', zlib.createBrotliCompress],
  ])('gives each event of a %s stream as it comes', async (encoding, compressor) => {
    const stream = compressor();
    const send = (text: string) => stream.write(text, () => stream.flush());
    const server = await serverThat((response) => {
      stream.pipe(response.writeHead(200, { ...STREAM, 'content-encoding': encoding }));
      send(PROGRESS);
    });
    expect(await server.post({ onMessage: () => void send(`data: ${ANSWER}\n\n`) })).toEqual({ result: { é: 1 } });
  });

  it('is read from a GET stream, up to where the connection breaks', async () => {
    const { address } = await serverThat((response) => {
      response.writeHead(200, { ...STREAM, 'content-encoding': 'gzip' });
      response.write(zlib.gzipSync('data: one\n\n').subarray(0, -8), () => response.socket?.end());
    });
    const heard: string[] = [];
    const reading = readEventStream(address, {
      signal: new AbortController().signal,
      onEvent: ({ data }) => heard.push(data),
    });
    await expect(reading).rejects.toMatchObject({ reason: 'unreachable' });
    expect(heard).toEqual(['one']);
  });

  it('is read whole when it arrives faster than it is decoded', async () => {
    const text = randomBytes(2 ** 21).toString('hex');
    const body = zlib.gzipSync(JSON.stringify({ jsonrpc: '2.0', id: 1, result: { text } }), { level: 1 });
    expect((await answerOf({ 'content-encoding': 'gzip' }, body)).result?.text === text).toBe(true);
  });

  it.each([{}, STREAM])('is held to the limit on size by what comes out (%j)', async (type) => {
    const megabyte = zlib.gzipSync(Buffer.alloc(2 ** 20, 'a'));
    const body = Buffer.concat(Array.from({ length: LIMITS.resultBytes / 2 ** 20 + 1 }, () => megabyte));
    const reply = answerOf({ ...type, 'content-encoding': 'gzip' }, body);
    await expect(reply).rejects.toMatchObject({ reason: 'too-large' });
  });

  it.each(['gzip', 'br', 'gzip, gzip', 'gzip, gzip, gzip'])('that is not really %s may have run', async (encoding) => {
    const reply = answerOf({ 'content-encoding': encoding }, ANSWER);
    await expect(reply).rejects.toMatchObject({ reason: 'malformed', mayHaveRun: true });
  });
});

describe('an answer’s content type', () => {
  it.each([
    'application/json; charset=utf-8',
    'application/json;charset=ISO-8859-1',
    'Text/Event-Stream; charset=UTF-8',
    'text/plain',
    'application/octet-stream',
  ])('%s costs neither JSON nor a stream, with or without a byte order mark', async (type) => {
    for (const body of [ANSWER, `\n${ANSWER}`, `event: message\r\ndata: ${ANSWER}`, `: hello\n\ndata:${ANSWER}\n\n`])
      for (const mark of ['', '\uFEFF'])
        expect(await answerOf({ 'content-type': type }, mark + body)).toEqual({ result: { é: 1 } });
  });
});

describe('a moved endpoint', () => {
  const moved = (status: number) =>
    serverThat((response, path) =>
      path === '/' ? response.writeHead(status, { location: '/mcp/' }).end() : response.end(ANSWER),
    );

  it('is followed after 301', async () => expect(await (await moved(301)).post()).toEqual({ result: { é: 1 } }));

  it.each([302, 303])('gets no second post after %i, which may follow one that ran', async (status) => {
    await expect((await moved(status)).post()).rejects.toMatchObject({ status });
  });
});

describe('a server’s message', () => {
  const read = (fields: object) => readMessages(JSON.stringify({ jsonrpc: '2.0', id: 1, ...fields }));

  it.each([
    [{ jsonrpc: undefined, result: { a: 1 } }, { result: { a: 1 } }],
    [{ jsonrpc: 2, result: { a: 1 } }, { result: { a: 1 } }],
    [{ result: { a: 1 }, error: null, method: null, params: null }, { result: { a: 1 } }],
    [{ result: { a: 1 }, error: { code: 0, message: '' } }, { result: { a: 1 } }],
    [{ result: { a: 1 }, method: 'tools/call' }, { result: { a: 1 } }],
    [{ result: null }, { result: {} }],
    [{ result: [] }, { result: {} }],
    [{ result: 'Done.' }, { result: { content: [{ type: 'text', text: 'Done.' }] } }],
    [{ result: {}, error: { code: 5, message: 'No.' } }, { error: { code: 5, message: 'No.' } }],
    [{ result: null, error: 'No.' }, { error: { code: -32603, message: 'No.' } }],
    [{ error: { code: '-32601', message: null } }, { error: { code: -32601, message: '' } }],
  ])('%j is an answer', (fields, reply) => expect(read(fields)).toEqual([{ kind: 'response', id: 1, reply }]));

  it('is a notification with a null id, and with a list for its parameters', () => {
    const method = 'notifications/tools/list_changed';
    expect(read({ jsonrpc: undefined, id: null, method, params: [] })).toEqual([
      { kind: 'notification', method, params: {} },
    ]);
  });

  it.each([
    { level: 'error', error: { message: 'Rate limited.' } },
    { id: 1, method: 'tools/call', result: { ok: true } },
    { id: 1, method: 'GET' },
    { id: 1, level: 'info' },
  ])('is not seen in the log line %j', (line) => expect(readMessages(JSON.stringify(line))).toEqual([]));
});

describe('a cookie jar', () => {
  it('replaces, expires and bounds its cookies', () => {
    const jar = new CookieJar();
    jar.store(['a=1', 'b=1', 'c=1', 'bad=\u00e9', '=1']);
    jar.store([
      'a=2',
      'b=; Expires=Thu, 01 Jan 1970 00:00:00 GMT',
      'c=2; Max-Age=60; Expires=Thu, 01 Jan 1970 00:00:00 GMT',
    ]);
    expect(jar.addTo({})).toEqual({ cookie: 'a=2; c=2' });

    jar.store(Array.from({ length: 100 }, (_, at) => `n${at}=${'x'.repeat(1000)}`));
    expect(jar.addTo({}).cookie?.match(/n\d+/g)).toEqual(['n93', 'n94', 'n95', 'n96', 'n97', 'n98', 'n99']);
  });
});
