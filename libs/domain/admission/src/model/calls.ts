import type { CatalogTool, Choice } from '@sluice/catalog';
import type { JsonObject } from '@sluice/protocol';

// A call at each stage of its admission. Each gate takes what the one before returns, so skipping one doesn't compile.

export interface ToolRequest {
  readonly name: string;
  readonly arguments: unknown;
  /** The call came through `execute_read_tool`. */
  readonly readOnly: boolean;
}

export interface ResolvedCall {
  readonly stage: 'resolved';
  readonly tool: CatalogTool;
  readonly arguments: unknown;
}

export interface ReachedCall extends Omit<ChosenCall, 'stage'> {
  readonly stage: 'reached';
}

export interface ChosenCall extends Omit<ParsedCall, 'stage'> {
  readonly stage: 'chosen';
  /** Undefined for a server that is used with its own credentials. */
  readonly connection: Choice | undefined;
}

export interface ControlledCall extends Omit<ChosenCall, 'stage'> {
  readonly stage: 'controlled';
}

export interface PinnedCall extends Omit<ChosenCall, 'stage'> {
  readonly stage: 'frozen';
}

export interface ParsedCall {
  readonly stage: 'parsed';
  readonly tool: CatalogTool;
  readonly arguments: JsonObject;
}

export interface ValidatedCall extends Omit<ChosenCall, 'stage'> {
  readonly stage: 'validated';
}

/** A tool call that has passed every gate. */
export interface PermittedCall extends Omit<ChosenCall, 'stage'> {
  readonly stage: 'permitted';
  /** Some grant that allows this tool, account and arguments asks for approval. */
  readonly needsApproval: boolean;
}
