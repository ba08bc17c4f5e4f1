export type ClusterErrorCode =
  | 'folder.locked'
  | 'cluster.no_account'
  | 'cluster.no_programs'
  | 'cluster.version_missing'
  | 'cluster.damaged'
  | 'cluster.start_failed';

/** A failure that the operator can mend. The message says how, and needs no stack trace. */
export class ClusterError extends Error {
  override readonly name = 'ClusterError';

  constructor(
    readonly code: ClusterErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
