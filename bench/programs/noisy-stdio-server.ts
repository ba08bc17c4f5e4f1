// Usage: noisy-stdio-server SPEC. A stdio server that writes a great deal when it is called.
import { setPriority } from 'node:os';
import { serveStdio } from '../lib/serve-stdio.ts';
import { NOISE_PRIORITY, type Payload, resultJson, toolsOf } from '../neighbours/payloads.ts';

export interface NoisyStdioSpec {
  readonly result?: Payload;
  /** Writes this over and over, as fast as it is read, before it answers. */
  readonly flood?: { readonly text: string; readonly seconds: number };
}

const CHUNK_BYTES = 65_536;
const { result = { kind: 'text', bytes: 20 }, flood } = JSON.parse(process.argv[2]!) as NoisyStdioSpec;
const RESULT = Buffer.from(resultJson(result));
const CHUNK = Buffer.from(flood?.text.repeat(CHUNK_BYTES / flood.text.length) ?? '');

const write = (part: string | Buffer) => new Promise((resolve) => process.stdout.write(part, resolve));

setPriority(NOISE_PRIORITY);
serveStdio(toolsOf(), async ({ id }) => {
  const endMs = performance.now() + (flood?.seconds ?? 0) * 1000;
  while (performance.now() < endMs) await write(CHUNK);
  await Promise.all([`\n{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":`, RESULT, '}\n'].map(write));
});
