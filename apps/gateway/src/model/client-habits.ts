import type { Shown } from '@sluice/protocol';
import type { ClientInfo } from './client-info.ts';

/**
 * What Sluice does differently for a client, since that client would otherwise lose what Sluice says. A client may call
 * itself anything, so nothing that is allowed depends on this.
 */
export interface ClientHabits {
  /** The client answers HTTP 403 `insufficient_scope` with an error, and not with a new sign-in. */
  readonly cannotStepUp?: boolean;
  /** The client cuts a result whose text is longer than this, in bytes of UTF-8. */
  readonly resultBytes?: number;
  /** The same for a result that is marked as an error. */
  readonly errorBytes?: number;
  readonly resultLines?: number;
  readonly shows?: Shown;
  /** The client passes a result on without holding it to its tool's output schema. */
  readonly ignoresOutputSchema?: boolean;
  /** How long the client waits for a call's answer, less a margin. Most give up after a minute. */
  readonly patienceMs?: number;
  /** The client starts its timeout anew at each report of progress. */
  readonly waitsOnProgress?: boolean;
}

/** Keyed by the name in `clientInfo`. `npm run test:clients` holds each entry to the real client. */
const HABITS = new Map<string, ClientHabits>([
  ['claude-code', { cannotStepUp: true, resultBytes: 48_000, errorBytes: 9500, shows: 'structured' }],
  // Codex's newer models call tools from scripts, which may print a whole result. Its older ones get only the structured content.
  ['codex-mcp-client', { cannotStepUp: true, resultBytes: 39_000, shows: 'both', ignoresOutputSchema: true }],
  ['gemini-cli-mcp-client', { cannotStepUp: true, resultBytes: 39_000, shows: 'text', patienceMs: 590_000 }],
  ['opencode', { cannotStepUp: true, resultBytes: 50_000, resultLines: 1950, shows: 'text', waitsOnProgress: true }],
  // The OpenAI Agents SDK goes by the name that its user gave the server, which is often this one. It asks for no progress.
  ['sluice', { waitsOnProgress: true }],
  ['sluice-console', { patienceMs: Infinity }],
  ['ai-sdk-mcp-client', { cannotStepUp: true, patienceMs: Infinity }],
]);

const UNKNOWN: ClientHabits = {};

export function habitsOf({ label }: Pick<ClientInfo, 'label'>): ClientHabits {
  return HABITS.get(label?.split('/', 1)[0] ?? '') ?? UNKNOWN;
}
