import type { Refusal } from '../model/verdict.ts';

// What is hidden from a caller and what is absent look the same.

export const RESOURCE_UNKNOWN: Refusal = {
  code: 'resource.unknown',
  text: 'There is no such resource. resources/list has those that you may read.',
};

export const PROMPT_UNKNOWN: Refusal = {
  code: 'prompt.unknown',
  text: 'There is no such prompt. prompts/list has those that you may use.',
};

export const TASK_UNKNOWN: Refusal = {
  code: 'task.unknown',
  text: 'There is no such task, or you may no longer use its tool.',
};

export const STATE_INVALID: Refusal = {
  code: 'state.invalid',
  text: 'The requestState has expired, has been used, or is for another request. Nothing was sent to the server.',
};

export function mayNotAsk(server: string): Refusal {
  return {
    code: 'policy.denied',
    text: `The call began, and the server "${server}" then asked something that your client can't answer or an administrator has not allowed. It did not finish.`,
    outcome: 'withheld',
  };
}
