import { CLIENTS } from '../../../apps/console/src/connect/clients.ts';
import type { Target } from './drivers.ts';
import type { Home } from './home.ts';

/** Does what the console's Connect page tells the user of a client to do, for unattended use with a key. */
export function connectWithKey(client: string, home: Home, { url, key }: Target): Promise<unknown> {
  const [{ code, file }] = CLIENTS[client].steps({ url, key, unattended: true });
  return file ? home.write(file, code) : home.run(code);
}
