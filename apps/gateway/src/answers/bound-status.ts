import { asString, type JsonObject, stringifyJson } from '@sluice/protocol';
import { clipTokens, estimateTokens } from '@sluice/tokens';

/** A status comes with every poll, and beside the result, so it gets a small part of the cap. */
const SHARE_OF_CAP = 0.1;
const CUT_NOTICE = '[The status is too long, so it is cut.]';

/** A task's state with its `statusMessage` within bounds, and what that costs if it has one. */
export function boundStatus(state: JsonObject, most: number): { state: JsonObject; tokens: number | undefined } {
  if (state.statusMessage == null) return { state, tokens: undefined };
  const whole = asString(state.statusMessage) ?? stringifyJson(state.statusMessage);
  const kept = clipTokens(whole, Math.ceil(most * SHARE_OF_CAP));
  if (kept === whole) return { state, tokens: estimateTokens(whole) };
  const statusMessage = `${kept} ${CUT_NOTICE}`;
  return { state: { ...state, statusMessage }, tokens: estimateTokens(statusMessage) };
}
