import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Store } from '@sluice/egress';
import type { CommandTarget, Folder } from '@sluice/mcp-client';

export interface Confinement {
  /** Programs, libraries and the command's own code, read-only. Some of these may not exist. */
  readonly runtime: readonly string[];
  readonly folders: readonly Folder[];
  readonly home: string;
  /** Without a working folder, the command starts in its home. */
  readonly workingFolder: string | undefined;
  readonly network: boolean;
  /** The real path of the data folder, which is hidden even inside one of `folders`, as are the stores' sockets. */
  readonly dataDir: string;
  readonly stores: readonly Store[];
}

export interface Usage {
  readonly processes: number;
  readonly memoryBytes: number;
}

export interface ConfinedProcess {
  readonly child: ChildProcessWithoutNullStreams;
  /** Measures what the command uses now, with all that it has started. */
  readonly measure: () => Promise<Usage>;
}

/** One operating system's way of confining a command. */
export interface Sandbox {
  /** What keeps the sandbox from working on this machine, with the remedy. Undefined if it works. */
  obstacle(): Promise<string | undefined>;
  spawn(target: CommandTarget, confinement: Confinement): Promise<ConfinedProcess>;
}
