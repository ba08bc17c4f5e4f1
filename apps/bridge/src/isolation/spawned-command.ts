import type { ChildProcessWithoutNullStreams } from 'node:child_process';

/** A command's process, which leads a process group of its own. */
export interface SpawnedCommand {
  readonly child: ChildProcessWithoutNullStreams;
  /** For the administrator: what its confinement keeps from it. */
  readonly warnings: readonly string[];
  /** Says which cap it was stopped for, if it was. */
  readonly exceededCap: () => string | undefined;
}
