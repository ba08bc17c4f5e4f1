import type { IncomingMessage } from 'node:http';
import { LIMITS } from '@sluice/contracts';
import { RPC_ERROR } from '@sluice/protocol';
import { HttpError } from '../http/http-error.ts';

const UTF8 = new TextDecoder('utf-8', { fatal: true });

function tooLarge(): HttpError {
  return HttpError.of('request.too_large', `The request is over the limit of ${LIMITS.mcpRequestBytes / 2 ** 20} MB.`);
}

/** Past the limit the rest is discarded rather than cut off, so that a client still sending gets to read the answer. */
export function readBody(request: IncomingMessage): Promise<string> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers['content-length']) > LIMITS.mcpRequestBytes) throw tooLarge();
    const chunks: Buffer[] = [];
    let bytes = 0;
    request.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= LIMITS.mcpRequestBytes) chunks.push(chunk);
      else if (chunks.splice(0).length > 0) reject(tooLarge());
    });
    request.on('error', () => reject(HttpError.of('request.invalid', 'The request was cut short.')));
    request.on('end', () => {
      const body = chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks);
      try {
        resolve(UTF8.decode(body));
      } catch {
        // Bytes that are not UTF-8 would be passed on as other text than was meant.
        reject(new HttpError(400, { code: RPC_ERROR.parse, message: 'The body is not UTF-8.' }));
      }
    });
  });
}
