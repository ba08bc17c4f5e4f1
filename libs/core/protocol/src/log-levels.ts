const LEVELS = ['debug', 'info', 'notice', 'warning', 'error', 'critical', 'alert', 'emergency'] as const;

export type LogLevel = (typeof LEVELS)[number];

export function asLogLevel(value: unknown): LogLevel | undefined {
  return LEVELS.find((level) => level === value);
}

export function isLoggedAt(least: LogLevel | undefined, level: unknown): boolean {
  return least !== undefined && LEVELS.indexOf(level as LogLevel) >= LEVELS.indexOf(least);
}
