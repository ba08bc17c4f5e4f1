import { UpstreamFailure } from '@sluice/mcp-client';

/** The process or session was gone before the request reached it. No other failure allows a second attempt. */
export class NotTaken extends UpstreamFailure {
  constructor({ reason, message, status, challenge }: UpstreamFailure) {
    // If a new session is refused in the same way, the credentials are at fault after all.
    if (reason === 'unauthorized') super(reason, message, false, status, challenge);
    else super('unreachable', message, false);
  }
}

/** The bridge stopped a process whose output it could no longer read. Unlike a crash, that is never one caller's doing. */
export class Unreadable extends UpstreamFailure {
  constructor(message: string) {
    super('unreachable', message, true);
  }
}

/** A failure of a start, as the calls that waited for it see it: none of them was sent. */
export function beforeSending(error: unknown): UpstreamFailure {
  return UpstreamFailure.from(error, 'unreachable').with({ mayHaveRun: false });
}
