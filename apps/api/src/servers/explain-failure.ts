import type { ConnectionTest } from '@sluice/contracts';
import { showFailure } from '@sluice/indexing';
import type { Target, UpstreamFailure } from '@sluice/mcp-client';

type Failure = NonNullable<ConnectionTest['failure']>;

const TOO_LARGE = 'The server answered with more than Sluice accepts.';

const EXPLANATIONS: Record<Target['kind'], Record<Failure['reason'], string>> = {
  url: {
    unreachable:
      'Sluice could not connect. Check the host, the port and the certificate, and that the server is running.',
    unauthorized:
      'The server refused the credentials. Check the headers: most servers want "Authorization" with "Bearer" and a token.',
    timeout: 'The server did not answer in time. It may be overloaded, or behind a firewall.',
    rejected:
      'Something answers at this address, but it turned down the MCP request. Check the path, which often ends in /mcp or /sse.',
    malformed:
      'Something answers at this address, but not with a usable list of MCP tools. Check the path, which often ends in /mcp or /sse.',
    'too-large': TOO_LARGE,
  },
  command: {
    unreachable:
      'The command could not start, or it stopped. Check that it is installed where Sluice runs, and has the arguments and variables that it needs.',
    unauthorized: 'The command refused the credentials. Check its variables.',
    timeout:
      'The command started, but did not answer in time. Check that it speaks MCP on stdio, and waits for no other input.',
    rejected: 'The command was not run, or it refused the MCP handshake.',
    malformed: 'The command runs, but gave no usable list of MCP tools.',
    'too-large': TOO_LARGE,
  },
};

export function explainFailure(failure: UpstreamFailure, target: Target): Failure {
  // A test is cancelled only when its time is up, or Sluice stops.
  const reason = failure.reason === 'cancelled' ? 'timeout' : failure.reason;
  return { reason, explanation: EXPLANATIONS[target.kind][reason], detail: showFailure(failure, target) };
}
