import type { SinkFormat } from '@sluice/contracts';
import { toCef } from './cef.ts';
import { spellOutControls } from './controls.ts';
import type { SinkEvent } from './event.ts';
import { toOcsf } from './ocsf.ts';

export { eventId, isCheckpoint, type SinkEvent } from './event.ts';

export function formatEvent(event: SinkEvent, format: SinkFormat): object | string {
  switch (format) {
    case 'native':
      return event;
    case 'ocsf':
      return toOcsf(event);
    case 'cef':
      return toCef(event);
  }
}

/** One line by any reader's idea of a line: JSON itself leaves U+0085, U+2028 and U+2029 as they are. */
export function formatLine(event: SinkEvent, format: SinkFormat): string {
  const formatted = formatEvent(event, format);
  return typeof formatted === 'string' ? formatted : spellOutControls(JSON.stringify(formatted));
}
