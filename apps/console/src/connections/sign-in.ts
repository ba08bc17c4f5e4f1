import { api } from '../api/client.ts';
import { type ConnectionRef, paramsOf } from './connection.ts';

/** Where in the console a person goes on to after signing in at a server, and where they go if that fails. */
export interface Onward {
  readonly done: string;
  readonly back: string;
}

const KEY = 'sluice.connection-sign-in';

export async function beginSignIn(tenant: string, ref: ConnectionRef, onward: Onward): Promise<void> {
  const { data } = await api.POST('/v1/tenants/{tenant}/servers/{server}/connections/{name}/authorize', {
    params: paramsOf(tenant, ref),
  });
  const url = new URL(data!.url);
  // The address comes from the server's metadata, and another scheme could run as the console.
  if (!['https:', 'http:'].includes(url.protocol)) throw new Error("The server's sign-in page is not a web address.");
  sessionStorage.setItem(KEY, JSON.stringify({ ...onward, state: url.searchParams.get('state') }));
  location.assign(url);
}

/** The answer is undefined if the sign-in ended in another tab than it began in. */
export function onwardOf(state: string): Onward | undefined {
  const kept = JSON.parse(sessionStorage.getItem(KEY) ?? 'null') as (Onward & { state: string }) | null;
  return kept?.state === state ? kept : undefined;
}
