import type { ChildProcessWithoutNullStreams } from 'node:child_process';

/** A command's process, which leads a process group of its own. */
export interface SpawnedCommand {
  readonly child: ChildProcessWithoutNullStreams;
  /** Tells the administrator what the confinement keeps from the command. */
  readonly warnings: readonly string[];
  /** Says which cap the command was stopped for, if it was. */
  readonly exceededCap: () => string | undefined;
}
