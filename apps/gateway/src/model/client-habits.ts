import type { ClientInfo } from './client-info.ts';

/**
 * What Sluice does differently for a client, since that client would otherwise lose what Sluice says. A client may call
 * itself anything, so nothing that is allowed depends on this.
 */
export interface ClientHabits {
  /** The client cuts a result whose text is longer than this, in bytes of UTF-8. */
  readonly resultBytes?: number;
}

/** Keyed by the name in `clientInfo`. `npm run test:clients` holds each entry to the real client. */
const HABITS = new Map<string, ClientHabits>([
  ['claude-code', {}],
  ['codex-mcp-client', {}],
  ['gemini-cli-mcp-client', {}],
  ['opencode', {}],
]);

const UNKNOWN: ClientHabits = {};

export function habitsOf({ label }: Pick<ClientInfo, 'label'>): ClientHabits {
  return HABITS.get(label?.split('/', 1)[0] ?? '') ?? UNKNOWN;
}
