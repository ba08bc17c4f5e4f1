export const DEFAULT_PORT = 7420;
export const DEFAULT_HOST = '127.0.0.1';

export interface Flags {
  readonly port?: string;
  readonly host?: string;
  readonly dataDir?: string;
  readonly only?: string;
  readonly gateways?: string;
  readonly demo?: boolean;
}
