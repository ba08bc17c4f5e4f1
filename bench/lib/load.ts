import { Pool } from 'undici';
import { closedLoop, type LoadResult } from './closed-loop.ts';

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

export const ENVELOPE = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {},
};

/** Calls the targets in turn, which share an origin. An answer without the call's own text fails the run. */
export function load(targets: readonly LoadTarget[], callers: number, seconds: number): Promise<LoadResult> {
  const pool = poolFor(targets[0]!.url);
  const requests = targets.map((target) => ({
    ...target,
    path: new URL(target.url).pathname,
    headers: headersOf(target),
  }));

  return closedLoop(callers, seconds, async (id) => {
    const { path, headers, tool, wrapped, padding, expects } = requests[id % requests.length]!;
    const text = `call number ${id}.`;
    const call = { name: tool, arguments: { text, padding } };
    const params = { ...(wrapped ? { name: 'execute_tool', arguments: call } : call), _meta: ENVELOPE };
    const body = JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params });
    const answer = await (await pool.request({ path, method: 'POST', headers, body })).body.text();
    expectAnswer(answer, expects ?? `"text":"${text}"`);
  }).finally(() => pool.destroy());
}

export function poolFor(url: string): Pool {
  const { hostname, origin } = new URL(url);
  if (hostname !== '127.0.0.1') throw new Error('The benchmark loads only its own servers, on 127.0.0.1.');
  return new Pool(origin, { headersTimeout: 30_000, bodyTimeout: 30_000 });
}

export function expectAnswer(answer: string, part: string): void {
  if (!answer.includes(part)) throw new Error(`A wrong answer: ${answer.slice(0, 300)}`);
}

export function headersOf({ tool, key, wrapped }: Omit<LoadTarget, 'url'>): Record<string, string> {
  return {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    'mcp-protocol-version': '2026-07-28',
    'mcp-method': 'tools/call',
    'mcp-name': wrapped ? 'execute_tool' : tool,
    ...(key && { authorization: `Bearer ${key}` }),
  };
}
