/** What the apps need to know of the installation. The command reads it from flags and the environment. */
export abstract class Settings {
  /** With no trailing slash. */
  abstract readonly publicUrl: string;
  /** Whether both the host and the public URL are loopback. */
  abstract readonly local: boolean;
  abstract readonly operatorToken: string;
  abstract readonly commands: boolean;
  abstract readonly reindexMs: number;
}
