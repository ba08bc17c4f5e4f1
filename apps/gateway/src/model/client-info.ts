import type { IncomingHttpHeaders } from 'node:http';
import type { ClientCapabilities, LogLevel } from '@sluice/protocol';

/** The client's side of one message: its revision, and what it says of itself. */
export interface ClientInfo {
  readonly version: string;
  readonly modern: boolean;
  /** Its name and version, for the record. */
  readonly label: string | null;
  readonly sessionId: string | undefined;
  readonly capabilities: ClientCapabilities;
  /** The level that this request asks for. An older client's level belongs to its session. */
  readonly logLevel: LogLevel | undefined;
  readonly headers: IncomingHttpHeaders;
}
