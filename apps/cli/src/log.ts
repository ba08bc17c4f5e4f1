import { pino } from 'pino';
import type { Log } from '@sluice/contracts';

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;

/** JSON lines on stderr. Standard output is kept for what a person or a script asked for. */
export function openLog(level: string): Log {
  const formatters = { level: (label: string) => ({ level: label }) };
  return pino({ level, base: undefined, formatters, timestamp: pino.stdTimeFunctions.isoTime }, process.stderr);
}

/** A promise that nobody waited for is a fault to mend, but no reason to drop every call in progress. */
export function logRejections(log: Log): void {
  process.on('unhandledRejection', (error) =>
    log.error({ stack: (error as Error).stack }, 'A promise was left to fail'),
  );
}
