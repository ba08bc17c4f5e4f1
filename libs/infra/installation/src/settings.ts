export interface OperatorToken {
  /** The name that records give it. */
  readonly name: string;
  readonly secret: string;
}

/** What the apps need to know of the installation. The command reads it from flags and the environment. */
export abstract class Settings {
  /** With no trailing slash. */
  abstract readonly publicUrl: string;
  /** Whether both the host and the public URL are loopback. */
  abstract readonly local: boolean;
  /** A process with the api has at least one. */
  abstract readonly operatorTokens: readonly OperatorToken[];
  abstract readonly commands: boolean;
  abstract readonly reindexMs: number;
}
