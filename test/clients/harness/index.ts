import type { Stack } from '@sluice/testing';
import { Conversation } from './conversation.ts';
import type { Driver } from './drivers.ts';
import { Home } from './home.ts';

export type { Seen } from './apis/api.ts';
export { CODEX_WITHOUT_SCRIPTS, type Driver, DRIVERS } from './drivers.ts';
export { installed } from './install.ts';
export type { Conversation, Home };

/** A home in which the client is ready for its commands, and knows nothing of Sluice. It ends with the stack. */
export async function homeFor(stack: Stack, driver?: Driver): Promise<Home> {
  const home = await stack.own(new Home()).start();
  await driver?.prepare?.(home);
  return home;
}

/** Runs the client, and resolves when it asks the model for its first turn. */
export function converse(stack: Stack, driver: Driver, home: Home): Promise<Conversation> {
  return stack.own(new Conversation(driver, home)).start();
}
