import { mendMessage, UpstreamFailure } from '@sluice/mcp-client';
import type { Pausable } from '@sluice/overload';
import { asObject, isObject, JsonTooDeep, readMessage, type RpcMessage } from '@sluice/protocol';
import type { Lease } from './lease.ts';
import { skim } from './skim.ts';
import { Verbatim } from './verbatim.ts';

const QUOTED_BYTES = 16 * 1024;

/** The JSON-RPC messages in a large text of a server's. Throws an `UpstreamFailure` if that is nested too deep. */
export function* skimMessages(parts: readonly Buffer[], lease: Lease): Pausable<RpcMessage[]> {
  try {
    const value = yield* skim(parts, lease);
    return (Array.isArray(value) ? value : [value]).flatMap((each) => readMessage(mendMessage(withText(each))) ?? []);
  } catch (error) {
    if (error instanceof JsonTooDeep) throw new UpstreamFailure('too-large', error.message, true);
    return [];
  }
}

/** An error's message must be text, since it is quoted and searched. Of one that was too long to parse, the start serves. */
function withText(message: unknown): unknown {
  if (!isObject(message)) return message;
  const error = message.error instanceof Verbatim ? { message: message.error } : asObject(message.error);
  if (!(error.message instanceof Verbatim)) return message;
  const start = Buffer.concat(error.message.parts.slice(0, 2)).toString('utf8', 0, QUOTED_BYTES).trimStart().slice(1);
  return { ...message, error: { ...error, message: `${start}…` } };
}
