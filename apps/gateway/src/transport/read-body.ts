import type { IncomingMessage } from 'node:http';
import { LIMITS } from '@sluice/contracts';
import { RPC_ERROR } from '@sluice/protocol';
import { HttpError } from '../http/http-error.ts';

const UTF8 = new TextDecoder('utf-8', { fatal: true });

/** Reads a request's body in steps, since its size decides where it is counted and judged. */
export class BodyReader {
  /** NaN if the body is chunked. */
  readonly declaredBytes: number;
  bytes = 0;
  private readonly chunks: Buffer[] = [];

  constructor(private readonly request: IncomingMessage) {
    this.declaredBytes = Number(request.headers['content-length']);
  }

  isOver(maxBytes: number): boolean {
    return this.declaredBytes > maxBytes || this.bytes > maxBytes;
  }

  /** True once all of it is read. False if it is over `maxBytes`, and then the rest waits unread. */
  readUpTo(maxBytes: number, stalledMs?: number): Promise<boolean> | boolean {
    const { request } = this;
    if (this.isOver(maxBytes)) return false;
    if (request.readableEnded) return true;
    if (request.destroyed) throw cutShort();

    return new Promise((resolve, reject) => {
      const deadline = stalledMs === undefined ? undefined : setTimeout(() => leave(stalled()), stalledMs);
      const leave = (outcome: boolean | HttpError) => {
        clearTimeout(deadline);
        request.off('data', take).off('end', end).off('error', fail);
        if (typeof outcome === 'boolean') resolve(outcome);
        else reject(outcome);
      };
      const take = (chunk: Buffer) => {
        deadline?.refresh();
        this.chunks.push(chunk);
        this.bytes += chunk.length;
        if (this.bytes <= maxBytes) return;
        request.pause();
        leave(false);
      };
      const end = () => leave(true);
      const fail = () => leave(cutShort());
      request.on('data', take).on('end', end).on('error', fail).resume();
    });
  }

  /** Hands over what has been read, and keeps none of it. */
  takeChunks(): Buffer[] {
    return this.chunks.splice(0);
  }

  takeText(): string {
    const chunks = this.takeChunks();
    try {
      return UTF8.decode(chunks.length === 1 ? chunks[0] : Buffer.concat(chunks));
    } catch {
      // Bytes that are not UTF-8 would be passed on as other text than was meant.
      throw new HttpError(400, { code: RPC_ERROR.parse, message: 'The body is not UTF-8.' });
    }
  }
}

export function tooLarge(): HttpError {
  return HttpError.of('request.too_large', `The request is over the limit of ${LIMITS.mcpRequestBytes / 2 ** 20} MB.`);
}

function cutShort(): HttpError {
  return HttpError.of('request.invalid', 'The request was cut short.');
}

function stalled(): HttpError {
  return HttpError.of('request.timeout', 'The request took too long to arrive.', { connection: 'close' });
}
