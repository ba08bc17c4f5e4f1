import { asString, forwardableMeta, isObject, type JsonObject } from '@sluice/protocol';
import { isBoolean, isIconList, isString, keepFitting, type Shape } from './repair-definition.ts';

const RESOURCE_OR_PROMPT: Shape = {
  title: isString,
  description: isString,
  mimeType: isString,
  size: (value) => typeof value === 'number',
  annotations: isObject,
  icons: isIconList,
  arguments: Array.isArray,
  _meta: isObject,
};
const ARGUMENT: Shape = { title: isString, description: isString, required: isBoolean };

/** Repairs what would make the official clients reject a whole list of prompts or resources for the sake of one. */
export function repairResourceOrPrompt({ key, body }: { readonly key: string; readonly body: JsonObject }): JsonObject {
  const repaired = keepFitting(body, RESOURCE_OR_PROMPT);
  repaired.name = asString(body.name) ?? key;
  if (repaired._meta) repaired._meta = forwardableMeta(repaired._meta);
  if (Array.isArray(repaired.arguments)) {
    repaired.arguments = repaired.arguments
      .filter((each) => isObject(each) && isString(each.name))
      .map((each: JsonObject) => keepFitting(each, ARGUMENT));
  }
  return repaired;
}
