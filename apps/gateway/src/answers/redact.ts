import { pass, refuse, tooLargeToPass, type Verdict } from '@sluice/admission';
import { LIMITS, MaskKind } from '@sluice/contracts';
import type { Reply } from '@sluice/protocol';
import { maskJson, maskResult, TooMuchText } from '@sluice/redaction';
import type { MaskedCounts } from './presenter.ts';

export interface Redacted {
  readonly reply: Reply;
  readonly masked: MaskedCounts | undefined;
}

/** `secret` is how many of its own credentials the server had quoted, which are masks already. */
export function redact(given: Reply, secret: number, kinds: readonly MaskKind[]): Verdict<Redacted> {
  if (kinds.length === 0 && secret === 0) return pass({ reply: given, masked: undefined });
  try {
    const { value, counts } = given.error
      ? maskJson(given.error, kinds, LIMITS.maskedLength)
      : maskResult(given.result, kinds, LIMITS.maskedLength);
    const reply = (given.error ? { error: value } : { result: value }) as Reply;
    return pass({ reply, masked: secret > 0 ? { ...counts, secret } : counts });
  } catch (thrown) {
    if (!(thrown instanceof TooMuchText)) throw thrown;
    return refuse(tooLargeToPass('It has too much text to be checked for sensitive values.'));
  }
}
