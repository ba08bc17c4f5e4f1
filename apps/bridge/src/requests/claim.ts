import { isHttpTarget, type Ticket } from '@sluice/mcp-client';
import {
  asObject,
  type ClientCapabilities,
  extend,
  EXTENSION,
  META,
  readCapabilities,
  type RpcRequest,
  UI_CAPABILITY,
} from '@sluice/protocol';

/** What chooses an instance. A legacy server learns its client's capabilities once, and may list its tools by them. */
export interface Claim extends Ticket {
  readonly capabilities: ClientCapabilities;
  /** Equal for equal capabilities. */
  readonly capabilitiesKey: string;
}

const UI = { [EXTENSION.ui]: UI_CAPABILITY };

export function claimOf(ticket: Ticket, request: RpcRequest): Claim {
  const capabilities = capabilitiesOf(ticket, request);
  return extend(ticket, { capabilities, capabilitiesKey: JSON.stringify(capabilities) });
}

function capabilitiesOf(ticket: Ticket, { params }: RpcRequest): ClientCapabilities {
  // A shared server is told of no way to ask questions, since a question could reach the wrong person.
  if (isShared(ticket)) return { extensions: UI };
  const { elicitation, sampling, roots, extensions } = readCapabilities(
    asObject(params._meta)[META.clientCapabilities],
  );
  return { elicitation, sampling, roots, extensions: extensions?.[EXTENSION.ui] && UI };
}

export function isShared({ holder, shareable }: Ticket): boolean {
  return holder === 'shared' || shareable === true;
}

export function headersOf({ target, headers }: Pick<Ticket, 'target' | 'headers'>): Readonly<Record<string, string>> {
  return isHttpTarget(target) ? { ...target.headers, ...headers } : {};
}
