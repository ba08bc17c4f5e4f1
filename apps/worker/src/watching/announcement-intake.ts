import { LIMITS } from '@sluice/contracts';
import { type Intake, UpstreamFailure } from '@sluice/mcp-client';
import { nextTurn } from '@sluice/overload';

/**
 * Reads a flood of announcements in its tenant's turns. An announcement is a line long, so a large message is not
 * collected: it ends the stream, which is opened again and followed by a listing.
 */
export function announcementIntake(tenantId: string): Intake {
  const refusal = () => new UpstreamFailure('too-large', 'A message is too long to be an announcement.', false);
  let arrivedBytes = 0;
  return {
    add(bytes) {
      if ((arrivedBytes += bytes) > LIMITS.inlineBytes) throw refusal();
      return undefined;
    },
    release: () => (arrivedBytes = 0),
    nextTurn: () => nextTurn(tenantId),
    readLarge: () => Promise.reject(refusal()),
  };
}
