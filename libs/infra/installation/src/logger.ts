import type { Log } from '@sluice/contracts';

/** `Log`, as a token to inject. */
export abstract class Logger implements Log {
  abstract readonly debug: Log['debug'];
  abstract readonly info: Log['info'];
  abstract readonly warn: Log['warn'];
  abstract readonly error: Log['error'];
}
