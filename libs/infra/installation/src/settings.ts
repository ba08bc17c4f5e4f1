export interface OperatorToken {
  /** Audit records call the token by this name. */
  readonly name: string;
  readonly secret: string;
}

/** What the apps need to know of the installation. The command reads it from flags and the environment. */
export abstract class Settings {
  /** The URL has no trailing slash. */
  abstract readonly publicUrl: string;
  /** Whether both the host and the public URL are loopback. */
  abstract readonly local: boolean;
  /** A process that runs the api has at least one operator token. */
  abstract readonly operatorTokens: readonly OperatorToken[];
  abstract readonly commands: boolean;
  abstract readonly reindexMs: number;
  /** The bytes of requests and answers that this gateway may hold at once. */
  abstract readonly inFlightBytes: number;
}
