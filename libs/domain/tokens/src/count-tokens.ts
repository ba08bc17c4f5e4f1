import { estimateParts } from './estimate-parts.ts';

export { countTokens, loadTokenizer } from './tokenizer.ts';

/** The o200k count up to 8,192 bytes of ordinary text, and beyond that an estimate that takes no longer. */
export function estimateTokens(text: string): number {
  return estimateParts([{ text, weight: 1 }]);
}
