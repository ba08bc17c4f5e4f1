import type { Refusal } from '../model/verdict.ts';

/** The gateway adds the link. */
export function accountRequired(server: string): Refusal {
  return {
    code: 'connection.required',
    text: `Nothing was called. You have no account on "${server}" that can do this.`,
    server,
  };
}

export function accountRefused(server: string, label: string): Refusal {
  return {
    code: 'connection.required',
    text: `The call did not run. The server "${server}" no longer accepts the account "${label}".`,
    server,
  };
}
