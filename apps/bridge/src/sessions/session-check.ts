import { LIMITS } from '@sluice/contracts';
import { type Greeting, UpstreamFailure } from '@sluice/mcp-client';
import type { Channel, OpenOptions } from '../channels/channel.ts';
import { establish } from '../channels/establish.ts';

/** The id of the check's ping, which no request of a peer has. */
export const CHECK_ID = 'sluice-check';

/** How servers word it that don't answer 404, as the specification says. */
const NO_SESSION =
  /no (valid|active|such) session|(invalid|unknown|expired) session|session\b.{0,60}\b(not found|expired|invalid|not exist)|not initialized|no transport/i;
const SUSPECT_STATUS: ReadonlySet<number | undefined> = new Set([400, 401, 403, 410]);
/** RFC 6750 has these words for a token that is at fault. */
const BLAMES_TOKEN = /invalid_token|insufficient_scope/;

export interface Trials {
  /** Pings in the session, and resolves with the server's refusal, if any. */
  ping(): Promise<UpstreamFailure | undefined>;
  /** Opens a new session with the same credentials, and closes it. */
  openAnother(): Promise<unknown>;
}

/** Whether a refusal says by itself that the server has forgotten the session. */
export function isUnknownSession({ status, message }: UpstreamFailure): boolean {
  return status === 404 || (status === 400 && NO_SESSION.test(message));
}

/** A status below 500 turns a request away. With any other, the request may have run. */
export function wasTurnedAway({ status = 500 }: UpstreamFailure): boolean {
  return status >= 400 && status < 500;
}

/**
 * Finds out whether a request failed because the server has forgotten its session, as after a restart. A 400 or a 401
 * may just as well be about the call or the token, and then the call must not be repeated, nor the session's state lost.
 */
export class SessionCheck {
  private running: Promise<boolean> | undefined;

  /** It never rejects. Calls that fail together share one trial. */
  async isForgotten(failure: UpstreamFailure, trials: Trials): Promise<boolean> {
    if (failure.status === 404) return true;
    if (!isSuspect(failure)) return false;
    return (this.running ??= runTrials(failure, trials).finally(() => (this.running = undefined)));
  }
}

function isSuspect({ status, message, challenge = '' }: UpstreamFailure): boolean {
  if (status === undefined || BLAMES_TOKEN.test(challenge)) return false;
  return SUSPECT_STATUS.has(status) || NO_SESSION.test(message);
}

async function runTrials(failure: UpstreamFailure, trials: Trials): Promise<boolean> {
  const refusal = await trials.ping();
  if (!refusal || !(refusal.status === 404 || (refusal.status === failure.status && isSuspect(refusal)))) return false;
  if (refusal.reason !== 'unauthorized') return true;
  return trials.openAnother().then(
    () => true,
    () => false,
  );
}

/** A trial session has the refused request's headers, and nobody hears what it says. */
export function trialOptions(options: OpenOptions, headers = options.headers()): OpenOptions {
  return { ...options, headers: () => headers, listener: { onNotification() {}, onRequest() {} } };
}

export async function tryHandshake(channel: Channel & { handshake(): Promise<Greeting> }): Promise<void> {
  const ending = new UpstreamFailure('cancelled', 'The trial has ended.', false);
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(ending), LIMITS.connectTimeoutMs);
  await establish(channel, late.signal, () => channel.handshake()).finally(() => clearTimeout(timer));
  await channel.close(ending);
}
