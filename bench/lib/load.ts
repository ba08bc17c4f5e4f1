import { Pool } from 'undici';
import { quantile } from './statistics.ts';

export interface LoadTarget {
  readonly url: string;
  readonly tool: string;
  readonly key?: string;
  /** Through `execute_tool`. */
  readonly wrapped?: boolean;
  /** Characters of JSON that the server adds to its answer. */
  readonly padding?: number;
  /** What every answer must hold, if not the call's own text. */
  readonly expects?: string;
}

export interface LoadResult {
  readonly calls: number;
  readonly perSecond: number;
  readonly p50Ms: number;
  readonly p99Ms: number;
}

const MAX_CALLS = 500_000;
export const ENVELOPE = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {},
};

/**
 * Each caller sends its next call when the last is answered, to the targets in turn, which share an origin. An answer
 * without the call's own text fails the run.
 */
export async function load(targets: readonly LoadTarget[], callers: number, seconds: number): Promise<LoadResult> {
  const { hostname, origin } = new URL(targets[0]!.url);
  if (hostname !== '127.0.0.1') throw new Error('The benchmark loads only its own servers, on 127.0.0.1.');
  const pool = new Pool(origin, { headersTimeout: 30_000, bodyTimeout: 30_000 });
  const requests = targets.map((target) => ({
    ...target,
    path: new URL(target.url).pathname,
    headers: headersOf(target),
  }));
  const timesMs: number[] = [];
  const startMs = performance.now();
  let lastId = 0;

  async function keepCalling(): Promise<void> {
    for (let sentMs = startMs; lastId < MAX_CALLS && sentMs < startMs + seconds * 1000; sentMs = performance.now()) {
      const id = ++lastId;
      const { path, headers, tool, wrapped, padding, expects } = requests[id % requests.length]!;
      const text = `call number ${id}.`;
      const call = { name: tool, arguments: { text, padding } };
      const params = { ...(wrapped ? { name: 'execute_tool', arguments: call } : call), _meta: ENVELOPE };
      const body = JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params });
      const answer = await (await pool.request({ path, method: 'POST', headers, body })).body.text();
      if (!answer.includes(expects ?? `"text":"${text}"`)) throw new Error(`A wrong answer: ${answer.slice(0, 300)}`);
      timesMs.push(performance.now() - sentMs);
    }
  }

  await Promise.all(Array.from({ length: callers }, keepCalling)).finally(() => pool.destroy());
  const perSecond = (timesMs.length * 1000) / (performance.now() - startMs);
  return { calls: timesMs.length, perSecond, p50Ms: quantile(timesMs, 0.5), p99Ms: quantile(timesMs, 0.99) };
}

export function headersOf({ tool, key, wrapped }: LoadTarget): Record<string, string> {
  return {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    'mcp-protocol-version': '2026-07-28',
    'mcp-method': 'tools/call',
    'mcp-name': wrapped ? 'execute_tool' : tool,
    ...(key && { authorization: `Bearer ${key}` }),
  };
}
