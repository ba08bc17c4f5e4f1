import { asArray, asNumber, asObject, type JsonObject, stringifyJson } from '@sluice/protocol';
import { estimateTokens } from '@sluice/tokens';
import type { Outcome } from '../call/call.ts';

/** The protocol allows no more. */
const MAX_VALUES = 100;
const ENVELOPE_TOKENS = 20;

/** A part of a value would be a wrong one, so whole values are left out, and `hasMore` says so. */
export function presentCompletion(result: JsonObject, most: number): Outcome {
  const wholeTokens = tokensOf(result.completion);
  if (wholeTokens <= most) return { reply: { result }, outcome: 'ok', tokens: wholeTokens };

  const { values: given, total } = asObject(result.completion);
  const all = asArray(given);
  let room = most - ENVELOPE_TOKENS;
  const values = all.slice(0, MAX_VALUES).filter((value) => room >= 0 && (room -= tokensOf(value) + 1) >= 0);
  const completion = { values, total: asNumber(total) ?? all.length, hasMore: true };
  return {
    reply: { result: { ...result, completion } },
    outcome: 'ok',
    tokens: tokensOf(completion),
    detail: { cut: { wholeTokens, handle: null } },
  };
}

function tokensOf(value: unknown): number {
  return estimateTokens(stringifyJson(value ?? null));
}
