import { asArray, isObject, type JsonObject } from '../json/values.ts';
import { textBlock, withoutStructured } from './content.ts';

/** The member of structured content that holds what Sluice has to say of a result. */
export const NOTICE_MEMBER = 'sluice_notice';

/**
 * Puts Sluice's notices where a model gets them from any client: first, since clients keep the beginning of a long result,
 * and in the structured content too, since some show nothing else.
 */
export function withNotices(given: JsonObject, notices: readonly string[]): JsonObject {
  if (notices.length === 0) return given;
  const result =
    given.structuredContent == null || isObject(given.structuredContent) ? given : withoutStructured(given);
  const content = [...notices.map(textBlock), ...asArray(result.content)];
  if (!isObject(result.structuredContent)) return { ...result, content };
  const { [NOTICE_MEMBER]: earlier, ...data } = result.structuredContent;
  const notice = [...notices, ...(typeof earlier === 'string' ? [earlier] : [])].join(' ');
  return { ...result, content, structuredContent: { [NOTICE_MEMBER]: notice, ...data } };
}
