const UNIQUE_VIOLATION = 'P2002';
const DEADLOCK = /\b40P01\b|deadlock/;

/** Why the database can't do any work just now, as opposed to refusing one query. */
export type Outage = 'unreachable' | 'read-only' | 'full';

const SQL_STATES: Record<Outage, string> = { unreachable: '08006', 'read-only': '25006', full: '53100' };
const UNREACHABLE_CODE =
  /^(ECONN\w+|EPIPE|ETIMEDOUT|E(HOST|NET)UNREACH|ENOTFOUND|EAI_AGAIN|08...|25P03|53300|57P0.|P10(01|02|08|17)|P2024|P2028)$/;
/** The driver gives its own errors no code. */
const UNREACHABLE_MESSAGE =
  /connection terminated|timeout exceeded when trying to connect|^timeout expired|query read timeout|not queryable|reach database server/i;

/** A new session may have to write a cache of the catalog. PostgreSQL 15 gives that failure no code, and doesn't translate it. */
const NO_ROOM_TO_CONNECT = 'could not write init file';

interface Coded {
  readonly code?: unknown;
  readonly cause?: { readonly originalCode?: unknown };
  readonly meta?: { readonly driverAdapterError?: Coded };
}

export function isUniqueViolation(error: unknown): boolean {
  return error instanceof Error && 'code' in error && error.code === UNIQUE_VIOLATION;
}

/** Whether PostgreSQL rolled the transaction back so that another could go on. Prisma says so only in its message. */
export function isDeadlock(error: unknown): boolean {
  return error instanceof Error && error.name.startsWith('Prisma') && DEADLOCK.test(error.message);
}

export function outageOf(error: unknown): Outage | undefined {
  if (!(error instanceof Error)) return undefined;
  const codes = codesOf(error as Coded);
  if (codes.includes(SQL_STATES.full) || error.message.includes(NO_ROOM_TO_CONNECT)) return 'full';
  if (codes.includes(SQL_STATES['read-only'])) return 'read-only';
  const isUnreachable = codes.some((code) => UNREACHABLE_CODE.test(code)) || UNREACHABLE_MESSAGE.test(error.message);
  return isUnreachable ? 'unreachable' : undefined;
}

export function isOutage(error: unknown): boolean {
  return outageOf(error) !== undefined;
}

export function outageError(outage: Outage, message: string): Error {
  return Object.assign(new Error(message), { code: SQL_STATES[outage] });
}

/** Prisma keeps PostgreSQL's code in its adapter's error, which it either throws or wraps. */
function codesOf({ code, cause, meta }: Coded): string[] {
  return [code, cause?.originalCode, meta?.driverAdapterError?.cause?.originalCode].map(String);
}
