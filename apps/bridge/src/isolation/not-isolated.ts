import { UpstreamFailure } from '@sluice/upstream';

export function notIsolated(reason: string): UpstreamFailure {
  return new UpstreamFailure('unreachable', `The command was not run, as it could not be isolated. ${reason}`, false);
}
