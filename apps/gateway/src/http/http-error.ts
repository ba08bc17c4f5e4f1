import { PROBLEM_STATUS, type ProblemCode } from '@sluice/contracts';
import { asObject, type RequestId, type RpcError } from '@sluice/protocol';

/** Ends an HTTP request with a status and a JSON-RPC error. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    readonly error: RpcError,
    readonly id: RequestId | null = null,
    readonly headers: Readonly<Record<string, string>> = {},
    /** The parameters of `WWW-Authenticate`, which the route completes. */
    readonly challenge?: Readonly<Record<string, string | undefined>>,
  ) {
    super(error.message);
  }

  /** A fault of Sluice's names the request in its body too, since few clients show headers. */
  errorFor(requestId: string): RpcError {
    return this.status < 500 ? this.error : { ...this.error, data: { ...asObject(this.error.data), requestId } };
  }

  /** JSON-RPC reserves the negative codes, so Sluice's own errors take the HTTP status as theirs. */
  static of(
    code: ProblemCode,
    message: string,
    headers?: Record<string, string>,
    challenge?: HttpError['challenge'],
  ): HttpError {
    const status = PROBLEM_STATUS[code];
    return new HttpError(status, { code: status, message, data: { code } }, null, headers, challenge);
  }
}
