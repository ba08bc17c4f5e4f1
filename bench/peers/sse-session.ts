// A client for HTTP+SSE, which does as little for a call as the benchmark's own.
import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';
import { Client, type Pool } from 'undici';
import { expectAnswer, poolFor } from '../lib/load.ts';

export interface Session {
  /** Resolves to the text of the answer. */
  request(method: string, params: object): Promise<string>;
  stop(): Promise<unknown>;
}

const HEADERS = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
const INITIALIZED = JSON.stringify({ jsonrpc: '2.0', method: 'notifications/initialized' });
const ANSWER_WAIT_MS = 30_000;
const GREETING = { protocolVersion: '2024-11-05', capabilities: {}, clientInfo: { name: 'bench', version: '1.0.0' } };

async function post(pool: Pool, path: string, body: string): Promise<void> {
  const answer = await pool.request({ path, method: 'POST', headers: HEADERS, body });
  const text = await answer.body.text();
  if (answer.statusCode >= 300) throw new Error(`${path} answered ${answer.statusCode}: ${text.slice(0, 300)}`);
}

/** Every answer comes on one stream. */
export async function sseSession(url: string): Promise<Session> {
  const { origin, pathname } = new URL(url);
  const [pool, listener] = [poolFor(url), new Client(origin, { bodyTimeout: 0 })];
  const waiting = new Map<unknown, (data: string) => void>();
  const next = (key: unknown) =>
    new Promise<string>((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`${url} gave no answer.`)), ANSWER_WAIT_MS).unref();
      waiting.set(key, (data) => {
        clearTimeout(timer);
        waiting.delete(key);
        resolve(data);
      });
    });
  const parser = createParser({
    onEvent: ({ event, data }) =>
      waiting.get(event === 'endpoint' ? event : (JSON.parse(data) as { id?: number }).id)?.(data),
  });

  const decoder = new StringDecoder();
  const { body } = await listener.request({ path: pathname, method: 'GET', headers: { accept: 'text/event-stream' } });
  body.on('data', (chunk: Buffer) => parser.feed(decoder.write(chunk))).on('error', () => {});
  const endpoint = new URL(await next('endpoint'), url);
  const path = endpoint.pathname + endpoint.search;
  let lastId = 0;
  async function request(method: string, params: object): Promise<string> {
    const id = ++lastId;
    return (await Promise.all([next(id), post(pool, path, JSON.stringify({ jsonrpc: '2.0', id, method, params }))]))[0];
  }

  await request('initialize', GREETING);
  await post(pool, path, INITIALIZED);
  return { request, stop: () => Promise.all([pool.destroy(), listener.destroy()]) };
}

/** Calls an echo tool, and fails unless its own text comes back. */
export async function echo(session: Session, name: string, number: number): Promise<void> {
  const text = `call number ${number}.`;
  expectAnswer(await session.request('tools/call', { name, arguments: { text } }), `"text":"${text}"`);
}
