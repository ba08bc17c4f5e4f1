import { UpstreamFailure } from '@sluice/mcp-client';

export function notIsolated(reason: string): UpstreamFailure {
  const otherwise = 'Or the operator can set isolation to "none", which gives it the rights of the bridge\'s user.';
  const message = `The command was not run, as it could not be isolated. ${reason} ${otherwise}`;
  return new UpstreamFailure('unreachable', message, false);
}
