import { useTenant } from '../api/session.ts';
import type { Places } from '../connections/connection-actions.tsx';
import type { ConnectionRef } from '../connections/connection.ts';

/** Someone who came from a chat ends at a page that sends them back to it. */
export function usePlaces(fromChat: boolean): (connection: ConnectionRef) => Places {
  const { to } = useTenant();
  return ({ server, name }) => {
    const edit = to('accounts', 'edit', server, name);
    const end = fromChat ? to('accounts', 'connected', server, name) : to('accounts');
    return { edit: fromChat ? `${edit}?chat` : edit, done: end, back: end };
  };
}
