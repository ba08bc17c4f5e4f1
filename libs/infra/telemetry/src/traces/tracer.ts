/** Values that are null or undefined are left out. */
export type SpanAttributes = Readonly<Record<string, string | number | null | undefined>>;

/** One MCP request. It has no place for arguments or results. */
export interface SpanStart {
  readonly method: string;
  /** The name of the tool or the prompt. */
  readonly target: unknown;
  readonly attributes: SpanAttributes;
}

/** A JSON-RPC error's code, or a word for any other failure. */
export type Failure = number | string;

/** Spans are handed down explicitly: an async context would tax every promise of the process. */
export interface Span {
  readonly traceId: string;
  child(kind: 'client' | 'internal', start: SpanStart): Span;
  annotate(attributes: SpanAttributes): void;
  /** Makes this span the parent of whatever receives `meta`. */
  propagate(meta: Record<string, unknown>): void;
  end(failure: Failure | undefined): void;
}

export interface Tracer {
  /** Starts a server span, in the trace that `meta` names, or else `headers`, or else in a new one. */
  serve(start: SpanStart, meta: object, headers: object): Span;
  /** Exports the spans that are still buffered. */
  close(): Promise<void>;
}
