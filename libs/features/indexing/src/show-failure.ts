import { recordable } from '@sluice/audit';
import { type Target, type UpstreamFailure, withoutSecrets } from '@sluice/mcp-client';

export function showFailure({ message }: UpstreamFailure, target: Target): string {
  return recordable(withoutSecrets(message, target), 3000);
}
