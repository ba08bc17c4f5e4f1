const UNIQUE_VIOLATION = 'P2002';
const DEADLOCK = /\b40P01\b|deadlock/;
const OUTAGE =
  /^(ECONN\w+|EPIPE|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|08...|53300|57P0.|P10(01|02|08|17)|P2024|P2028)$|connection terminated|timeout exceeded when trying to connect|query read timeout|reach database server|database system is/i;

export function isUniqueViolation(error: unknown): boolean {
  return error instanceof Error && 'code' in error && error.code === UNIQUE_VIOLATION;
}

/** Whether PostgreSQL rolled the transaction back so that another could go on. Prisma says so only in its message. */
export function isDeadlock(error: unknown): boolean {
  return error instanceof Error && error.name.startsWith('Prisma') && DEADLOCK.test(error.message);
}

/** Whether the database could not be reached, as opposed to refusing a query. */
export function isOutage(error: unknown): boolean {
  return (
    error instanceof Error && (OUTAGE.test('code' in error ? String(error.code) : '') || OUTAGE.test(error.message))
  );
}
