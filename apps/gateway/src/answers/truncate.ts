import { NOT_AN_ERROR_NOTICE } from '@sluice/admission';
import { firstPart, fitsIn, splitResult } from '@sluice/budgets';
import { asObject, type JsonObject } from '@sluice/protocol';
import { resultTokens } from '@sluice/tokens';
import type { Outcome } from '../call/call.ts';
import type { Audience } from '../model/presentation.ts';
import { roomOf } from '../model/room.ts';

export interface Truncation {
  /** The client holds the result to an output schema, which no part fits. */
  readonly checksSchema?: boolean;
  /** The result is Sluice's own, so only the client's cut applies, and not the caller's limit. */
  readonly isSluices?: boolean;
  readonly notices?: readonly string[] | undefined;
  /** The result before Sluice added notices, which don't belong in its pages. */
  readonly bare?: JsonObject;
}

/**
 * Keeps a result within its caller's `maxResultTokens` and below its client's own cut, and stores what is left out.
 * Returns the same outcome if it fits. Its result has the shape of a tool's, and is masked already.
 */
export async function truncate(
  whole: Outcome,
  truncation: Truncation,
  audience: Audience,
  host: { store(text: string): Promise<string | undefined> },
): Promise<Outcome> {
  const { result } = whole.reply;
  const roomFor = (isError: unknown) => {
    const room = roomOf(audience, isError === true);
    return truncation.isSluices ? { ...room, tokens: Number.MAX_SAFE_INTEGER } : room;
  };
  if (!result || fitsIn(roomFor(result.isError), result, whole.tokens ?? 0)) return whole;

  const { bare = result, notices = [] } = truncation;
  const split = splitResult(bare);
  const handle = await host.store(split.text);
  const asError = truncation.checksSchema && bare.isError !== true;
  const content = await firstPart(split, {
    room: roomFor(asError || bare.isError),
    handle,
    notices: asError ? [NOT_AN_ERROR_NOTICE, ...notices] : notices,
  });
  const { structuredContent: _, ...rest } = bare;
  const _meta = {
    ...asObject(bare._meta),
    'sluice/result': handle,
    ...(asError && { 'sluice/code': 'result.withheld' }),
  };
  const shown = { ...rest, content, ...(asError && { isError: true }), _meta };
  return {
    ...whole,
    reply: { result: shown },
    tokens: resultTokens(shown),
    detail: { ...whole.detail, cut: { wholeTokens: whole.tokens, handle: handle ?? null } },
  };
}
