import { recordable } from '@sluice/audit';
import { maskSecrets } from '@sluice/secrets';
import type { Target, UpstreamFailure } from '@sluice/upstream';

/** A failure's message as it may be stored and shown. */
export function showFailure({ message }: UpstreamFailure, target: Target): string {
  return recordable(maskSecrets(message, Object.values(target.kind === 'url' ? target.headers : target.env)), 3000);
}
