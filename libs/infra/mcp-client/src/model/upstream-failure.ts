import { messageOf } from '@sluice/contracts';

export const FAILURE_REASONS = [
  'unreachable',
  'unauthorized',
  'timeout',
  'cancelled',
  /** An HTTP error with no JSON-RPC answer in it. */
  'rejected',
  'malformed',
  /** The server answered, past the limit on size or nesting. */
  'too-large',
] as const;

export type FailureReason = (typeof FAILURE_REASONS)[number];

/** A request got no answer. The message is for administrators: it may name addresses and quote the server. */
export class UpstreamFailure extends Error {
  constructor(
    readonly reason: FailureReason,
    message: string,
    /** False only when the server provably did not take the request. */
    readonly mayHaveRun: boolean,
    readonly status?: number,
    /** The `WWW-Authenticate` header of a 401 or 403. */
    readonly challenge?: string,
  ) {
    super(message);
  }

  /** An error of any other class becomes a failure for the given reason, of a request that may have run. */
  static from(error: unknown, reason: FailureReason): UpstreamFailure {
    return error instanceof UpstreamFailure ? error : new UpstreamFailure(reason, messageOf(error), true);
  }

  with({ message = this.message, mayHaveRun = this.mayHaveRun }): UpstreamFailure {
    return new UpstreamFailure(this.reason, message, mayHaveRun, this.status, this.challenge);
  }
}

/** Whether an HTTP status says that the server is down or busy, whatever the request was. */
export function isOutage(status = 0): boolean {
  return status >= 500 || status === 429;
}
