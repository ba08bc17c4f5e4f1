import { LIMITS, messageOf } from '@sluice/contracts';
import { asObject, isRequestId, parseJson, readMessage, RPC_ERROR, type RpcMessage } from '@sluice/protocol';
import { HttpError } from '../http/http-error.ts';

/** The message in a POST's body, or the messages of a batch. */
export function readPost(body: string): RpcMessage | RpcMessage[] {
  let value: unknown;
  try {
    value = parseJson(body);
  } catch (error) {
    throw new HttpError(400, { code: RPC_ERROR.parse, message: `The body can't be read as JSON. ${messageOf(error)}` });
  }
  if (!Array.isArray(value)) return readOne(value);
  if (value.length === 0 || value.length > LIMITS.batchMessages) {
    throw new HttpError(400, {
      code: RPC_ERROR.invalidRequest,
      message: `A batch has 1 to ${LIMITS.batchMessages} messages.`,
    });
  }
  return value.map(readOne);
}

function readOne(value: unknown): RpcMessage {
  const message = readMessage(value);
  if (message) return message;
  const { id } = asObject(value);
  const error = { code: RPC_ERROR.invalidRequest, message: 'The body is not a JSON-RPC 2.0 message.' };
  throw new HttpError(400, error, isRequestId(id) ? id : null);
}
