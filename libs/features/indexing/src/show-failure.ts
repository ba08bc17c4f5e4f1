import { recordable } from '@sluice/audit';
import { type Target, type UpstreamFailure, withoutSecrets } from '@sluice/mcp-client';

/** A failure's message as it may be stored and shown. */
export function showFailure({ message }: UpstreamFailure, target: Target): string {
  return recordable(withoutSecrets(message, target), 3000);
}
