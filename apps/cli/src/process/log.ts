import { format } from 'node:util';
import type { Log } from '@sluice/contracts';
import { pino } from 'pino';

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;

/** JSON lines on stderr. Standard output is kept for what a person or a script asked for. */
export function openLog(level: string): Log {
  const formatters = { level: (label: string) => ({ level: label }) };
  return pino({ level, base: undefined, formatters, timestamp: pino.stdTimeFunctions.isoTime }, process.stderr);
}

/** Takes into the log what Node and libraries would print as plain text, or end the process for. */
export function logStrays(log: Log): void {
  const warn = (...parts: unknown[]) => log.warn({ warning: format(...parts) }, 'A library gave a warning');
  console.warn = warn;
  process.removeAllListeners('warning').on('warning', ({ name, message }) => warn(`${name}: ${message}`));
  // A promise that nobody waited for is a fault to mend, but no reason to drop every call in progress.
  process.on('unhandledRejection', (error) =>
    log.error({ stack: (error as Error).stack }, 'A promise was left to fail'),
  );
}
