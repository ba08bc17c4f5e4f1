import { asString, forwardableMeta, isObject, type JsonObject } from '@sluice/protocol';
import { isBoolean, isIconList, isString, keepFitting, type Shape } from './repair-definition.ts';

const OFFER: Shape = {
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

/** Mends what would make the official clients reject a whole list of prompts or resources for the sake of one. */
export function repairOffer({ key, body }: { readonly key: string; readonly body: JsonObject }): JsonObject {
  const mended = keepFitting(body, OFFER);
  mended.name = asString(body.name) ?? key;
  if (mended._meta) mended._meta = forwardableMeta(mended._meta);
  if (Array.isArray(mended.arguments)) {
    mended.arguments = mended.arguments
      .filter((each) => isObject(each) && isString(each.name))
      .map((each: JsonObject) => keepFitting(each, ARGUMENT));
  }
  return mended;
}
