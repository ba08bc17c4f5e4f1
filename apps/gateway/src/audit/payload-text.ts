import { LIMITS } from '@sluice/contracts';
import { EncodedJson, encodeJson, type JsonObject, stringifyJson } from '@sluice/protocol';
import { KnownCredentials } from '@sluice/redaction';
import type { RequestContext } from '../model/request-context.ts';
import { resultWithoutCredentials } from './without-credentials.ts';

/** How a tenant that captures payloads wants a result kept. */
export interface Capture {
  readonly masksCredentials: boolean;
  /** Those that a script has tried to send. */
  readonly stopped: readonly string[] | undefined;
}

export function captureOf({ caller, script }: RequestContext): Capture | undefined {
  const { capturePayloads, refuseCredentials } = caller.snapshot.settings;
  return capturePayloads ? { masksCredentials: refuseCredentials, stopped: script?.stopped?.known } : undefined;
}

/** A payload that is too long is kept as the start of its JSON. */
export function payloadText(value: unknown): string {
  const json = stringifyJson(value ?? null);
  return json.length <= LIMITS.payloadLength
    ? `{"value":${json}}`
    : JSON.stringify({ start: json.slice(0, LIMITS.payloadLength).toWellFormed(), length: json.length });
}

/** Null if nothing of the result may be kept. */
export function resultPayloadText(result: JsonObject, { masksCredentials, stopped }: Capture): string | null {
  // Credentials can't be found in what is encoded already.
  if (masksCredentials && encodeJson(result) instanceof EncodedJson) return null;
  const kept = masksCredentials ? resultWithoutCredentials(result, stopped && new KnownCredentials(stopped)) : result;
  return kept === undefined ? null : payloadText(kept);
}
