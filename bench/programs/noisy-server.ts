// Usage: noisy-server SPEC. A 2026-07-28 server whose list or answers are large.
import { setPriority } from 'node:os';
import { serve } from '../lib/serve-json.ts';
import { type Catalog, longText, NOISE_PRIORITY, type Payload, resultJson, toolsOf } from '../neighbours/payloads.ts';

export interface NoisyServerSpec {
  readonly catalog?: Catalog;
  readonly result?: Payload;
  /** Answers with an event stream, whose length nobody knows in advance, after these progress notifications. */
  readonly stream?: { readonly notifications: number; readonly bytesEach: number };
}

interface Request {
  readonly id: number | string;
  readonly method: string;
  readonly params: { readonly _meta: { readonly progressToken?: unknown } };
}

const { catalog, result = { kind: 'text', bytes: 20 }, stream } = JSON.parse(process.argv[2]!) as NoisyServerSpec;
const cached = (fields: object) =>
  Buffer.from(JSON.stringify({ resultType: 'complete', ...fields, ttlMs: 3_600_000, cacheScope: 'private' }));
const DISCOVERY = cached({ supportedVersions: ['2026-07-28'], capabilities: { tools: {} } });
const RESULTS = new Map([
  ['tools/list', cached({ tools: toolsOf(catalog) })],
  ['tools/call', Buffer.from(resultJson(result))],
]);
const PROGRESS = Buffer.from(JSON.stringify(longText(stream?.bytesEach ?? 0)));

function progressEvents(token: unknown, count: number): (string | Buffer)[] {
  const start = `data: {"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":${JSON.stringify(token)}`;
  return Array.from({ length: count }, (_, step) => [
    `${start},"progress":${step},"message":`,
    PROGRESS,
    '}}\n\n',
  ]).flat();
}

setPriority(NOISE_PRIORITY);
serve((body, _request, response) => {
  const { id, method, params } = JSON.parse(body) as Request;
  let parts: (string | Buffer)[] = [
    `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":`,
    RESULTS.get(method) ?? DISCOVERY,
    '}',
  ];
  if (stream && method === 'tools/call') {
    parts = [...progressEvents(params._meta.progressToken, stream.notifications), 'data: ', ...parts, '\n\n'];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
  } else {
    const length = parts.reduce((sum, part) => sum + Buffer.byteLength(part), 0);
    response.writeHead(200, { 'content-type': 'application/json', 'content-length': length });
  }
  for (const part of parts) response.write(part);
  response.end();
});
