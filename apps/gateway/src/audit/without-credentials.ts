import { recordable } from '@sluice/audit';
import { LIMITS } from '@sluice/contracts';
import { type JsonObject, tryParseJson } from '@sluice/protocol';
import { KnownCredentials, maskJson, maskResult, TooMuchText } from '@sluice/redaction';
import type { Caller } from '../model/caller.ts';

// What is kept of a request is masked whatever its verdict, since an earlier gate may refuse it for another reason.

/** This many characters are enough to see the whole of a credential that begins within what is kept. */
const LOOKED_AT = 32_768;

/** Makes a name or a URI that the caller wrote fit for a record. */
export function recordableName({ snapshot }: Caller, name: string, maxLength?: number): string {
  const kinds = snapshot.settings.refuseCredentials ? (['credential'] as const) : [];
  return recordable(maskJson(name.slice(0, LOOKED_AT), kinds).value, maxLength);
}

export function argumentsWithoutCredentials(given: unknown, stopped: KnownCredentials | undefined): unknown {
  const found = new KnownCredentials();
  // A gate would have parsed arguments that are JSON text.
  const masked = found.learn(typeof given === 'string' ? (tryParseJson(given) ?? given) : given);
  const kept = found.isEmpty ? given : found.maskJson(masked);
  return stopped ? stopped.maskJson(kept) : kept;
}

/** Undefined if the result has too much text to look through. */
export function resultWithoutCredentials(result: JsonObject, stopped: KnownCredentials | undefined): unknown {
  try {
    const { value } = maskResult(result, ['credential'], LIMITS.maskedLength);
    return stopped ? stopped.maskJson(value) : value;
  } catch (error) {
    if (error instanceof TooMuchText) return undefined;
    throw error;
  }
}
