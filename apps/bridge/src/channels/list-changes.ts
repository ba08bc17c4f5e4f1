/** Each notification of a changed list, with the field of a listen's filter that asks for it. */
export const LIST_CHANGES = {
  'notifications/tools/list_changed': 'toolsListChanged',
  'notifications/prompts/list_changed': 'promptsListChanged',
  'notifications/resources/list_changed': 'resourcesListChanged',
} as const;

export type ListChange = keyof typeof LIST_CHANGES;

export function isListChange(method: string): method is ListChange {
  return Object.hasOwn(LIST_CHANGES, method);
}
