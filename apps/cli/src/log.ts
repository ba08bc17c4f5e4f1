import { pino } from 'pino';
import type { Log } from '@sluice/contracts';

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;

/** JSON lines on stderr. Standard output is kept for what a person or a script asked for. */
export function openLog(level: string): Log {
  const formatters = { level: (label: string) => ({ level: label }) };
  return pino({ level, base: undefined, formatters, timestamp: pino.stdTimeFunctions.isoTime }, process.stderr);
}
