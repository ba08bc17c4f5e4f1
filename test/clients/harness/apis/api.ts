import type { Wire } from '@sluice/testing';

export interface OfferedTool {
  readonly name: string;
  readonly namespace?: string;
  /** The model can call it only from a script. */
  readonly inScript?: boolean;
}

/** What a model is given in answer to a call. */
export interface Seen {
  readonly text: string;
  /** In base64. Only what the API takes for an image is here, and base64 within a text is not. */
  readonly images: readonly string[];
}

export interface ToolCall {
  readonly id: string;
  readonly tool: OfferedTool;
  readonly input: object;
}

/** JSON, or the events of a stream. */
export type Answer = { readonly json: object } | { readonly events: readonly Wire[] };

/** One vendor's API for models, as far as tools need it. */
export interface ModelApi {
  readonly path: RegExp;
  /** The tools that a model could call after this request. */
  tools(request: Wire): OfferedTool[];
  /** Everything that follows the model's last turn. */
  seen(request: Wire): Seen;
  /** A turn that makes the call, or without one a last word. */
  answer(request: Wire, call?: ToolCall): Answer;
}

export function after(items: Wire[], isModels: (item: Wire) => boolean): Wire[] {
  return items.slice(items.findLastIndex(isModels) + 1);
}

export function partsOf(content: Wire): Wire[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
}

export function seenIn(parts: Wire[], imageOf: (part: Wire) => string | undefined): Seen {
  return {
    text: parts.flatMap(({ text }) => text ?? []).join('\n'),
    images: parts.flatMap((part) => imageOf(part)?.replace(/^data:.*?,/, '') ?? []),
  };
}
