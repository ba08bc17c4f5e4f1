import type { CatalogTool } from '@sluice/catalog';
import { asArray, isObject, type JsonObject, stringifyJson } from '@sluice/protocol';
import type { MaskCounts } from '@sluice/redaction';

export const MASKED_NOTICE =
  "Values in this result were replaced by MASKED_… or [secret], by your organisation's policy. Never write a mask back in place of a value.";
const UNFIT_NOTICE =
  "The call ran, so don't repeat it. With its masks the result does not fit the tool's output schema, so it is given as text.";

/**
 * Tells the model of the masks. Clients throw away a result that doesn't fit its output schema unless it is an error,
 * so such a one becomes an error that still says everything.
 */
export function maskedResult(result: JsonObject, { definition }: CatalogTool, counts: MaskCounts): JsonObject {
  const { structuredContent, ...rest } = result;
  const withTexts = (...texts: string[]) => [
    ...asArray(result.content),
    ...texts.map((text) => ({ type: 'text', text })),
  ];
  const { outputValidator, body } = definition;
  const unfit =
    outputValidator !== undefined &&
    isObject(structuredContent) &&
    (outputValidator.faultsOf(structuredContent).length > 0 ||
      // Sluice checks no formats, and some clients do.
      (counts.ip !== undefined && stringifyJson(body.outputSchema).includes('"format":"ipv')));
  return unfit
    ? { ...rest, content: withTexts(stringifyJson(structuredContent), MASKED_NOTICE, UNFIT_NOTICE), isError: true }
    : { ...result, content: withTexts(MASKED_NOTICE) };
}
