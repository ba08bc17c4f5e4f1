import type { HopAddress, Peer } from '@sluice/ipc';

/** The second gateway, which judges large requests on a thread of its own. */
export interface LargeGateway {
  readonly peer: Peer;
  readonly address: Promise<HopAddress>;
  /** Resolves with the reason once its thread has ended. */
  readonly ended: Promise<Error>;
  /** Lets its calls finish, and ends its thread. */
  close(): Promise<void>;
}

/** How this gateway is joined to the others that one `sluice serve` runs. */
export abstract class Siblings {
  /** The thread or the process that started this gateway. */
  abstract readonly parent: Peer | undefined;
  /** Undefined in the gateway for large requests itself. */
  abstract readonly startLargeGateway: (() => LargeGateway) | undefined;
}
