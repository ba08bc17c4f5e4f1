import { pass, refuse, tooLargeToPass, type Verdict } from '@sluice/admission';
import { LIMITS } from '@sluice/contracts';
import { type Reply } from '@sluice/protocol';
import { maskJson, maskResult, TooMuchText } from '@sluice/redaction';
import type { MarkedAgain, Redacted } from '../call/call.ts';

/** Masks a server's answer before anything else reads it, so that no way to a client or into a payload goes around this. */
export function redact(call: MarkedAgain): Verdict<Redacted> {
  const { execution, caller, record } = call;
  const kinds = caller.snapshot.settings.maskInResults;
  if (execution.kind !== 'answered' || (kinds.length === 0 && execution.maskedCredentials === 0))
    return pass(Object.assign(call, { masked: undefined }));

  const {
    reply: { error, result },
    maskedCredentials: secret,
  } = execution;
  try {
    const { value, counts } = error
      ? maskJson(error, kinds, LIMITS.maskedLength)
      : maskResult(result, kinds, LIMITS.maskedLength);
    const masked = secret > 0 ? { ...counts, secret } : counts;
    if (masked) record.note({ detail: { masked } });
    const reply = (error ? { error: value } : { result: value }) as Reply;
    return pass({ ...call, masked, execution: { ...execution, reply } });
  } catch (thrown) {
    if (!(thrown instanceof TooMuchText)) throw thrown;
    // Masking holds up every other call on this gateway while it runs.
    return refuse(tooLargeToPass('It has too much text to be checked for sensitive values.'));
  }
}
