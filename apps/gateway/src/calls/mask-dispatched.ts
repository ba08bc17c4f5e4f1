import { LIMITS } from '@sluice/contracts';
import { UpstreamFailure } from '@sluice/mcp-client';
import { type MaskCounts, maskJson, maskResult, TooMuchText } from '@sluice/redaction';
import type { Admission } from '../audit/admission.ts';
import type { Exchange } from '../exchange.ts';
import type { Dispatched } from './dispatcher.ts';

/** Before anything else reads a server's answer, so that no way to a client or into a payload goes around it. */
export function maskDispatched(dispatched: Dispatched, admission: Admission, { caller }: Exchange): Dispatched {
  const kinds = caller.snapshot.settings.maskInResults;
  if (dispatched === 'denied' || dispatched instanceof UpstreamFailure) return dispatched;
  const { maskedCredentials: secret } = dispatched;
  if (kinds.length === 0 && !secret) return dispatched;
  const withSecrets = (counts: MaskCounts | undefined) => (secret ? { ...counts, secret } : counts);
  try {
    if (dispatched.error) {
      const { value: error, counts } = maskJson(dispatched.error, kinds, LIMITS.maskedLength);
      admission.masked = withSecrets(counts);
      return { error };
    }
    const { value: result, counts } = maskResult(dispatched.result, kinds, LIMITS.maskedLength);
    admission.masked = withSecrets(counts);
    return { result };
  } catch (error) {
    if (!(error instanceof TooMuchText)) throw error;
    // Masking holds up every other call on this gateway while it runs.
    return new UpstreamFailure('too-large', 'It has too much text to be checked for sensitive values.', true);
  }
}
