import type { CatalogTool } from '@sluice/catalog';
import { asObject, isObject, type JsonObject } from '@sluice/protocol';

/** Returns the same object if the result fits its tool's output schema. Otherwise it is marked, for programs and for the model, and still passed on. */
export function checkedResult(result: JsonObject, { definition }: CatalogTool): JsonObject {
  const validator = result.isError === true ? undefined : definition.outputValidator;
  if (!validator) return result;
  const { structuredContent } = result;
  const faults = isObject(structuredContent)
    ? validator.faultsOf(structuredContent)
    : ['The result has no structured content that is an object.'];
  if (faults.length === 0) return result;

  const content: unknown[] = Array.isArray(result.content) ? result.content : [];
  const notice = {
    type: 'text',
    text: "The call ran, but its result does not fit the tool's output schema. Treat its shape with care.",
  };
  return {
    ...result,
    content: [...content, notice],
    _meta: { ...asObject(result._meta), 'sluice/outputFaults': faults },
  };
}
