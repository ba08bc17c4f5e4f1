export interface Check {
  /** The id is stable, such as `database` or `server`. */
  readonly check: string;
  /** A server or a sink is named as `tenant/name`. */
  readonly subject?: string;
  readonly status: 'ok' | 'warning' | 'failure';
  readonly detail: string;
  readonly remedy?: string;
}

export const ok = (check: string, detail: string): Check => ({ check, status: 'ok', detail });

export function warning(check: string, detail: string, remedy: string): Check {
  return { check, status: 'warning', detail, remedy };
}

export function failure(check: string, detail: string, remedy: string): Check {
  return { check, status: 'failure', detail, remedy };
}

export const DISK_FULL = failure(
  'disk',
  "The database's disk is full.",
  'Make room on it, and never by deleting files of PostgreSQL. Sluice then goes on by itself.',
);
