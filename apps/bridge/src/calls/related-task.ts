import { asObject, asString, type JsonObject } from '@sluice/protocol';

const RELATED_TASK = 'io.modelcontextprotocol/related-task';

export function taskIdOf({ _meta }: JsonObject): string | undefined {
  return asString(asObject(asObject(_meta)[RELATED_TASK]).taskId);
}

/** The task is the bridge's own, and a client that heard of it would look for it. */
export function withoutTask(message: JsonObject): JsonObject {
  if (taskIdOf(message) === undefined) return message;
  const others = Object.entries(asObject(message._meta)).filter(([key]) => key !== RELATED_TASK);
  return { ...message, _meta: others.length > 0 ? Object.fromEntries(others) : undefined };
}
