import * as otel from '@opentelemetry/api';
import { setGlobalErrorHandler, W3CTraceContextPropagator } from '@opentelemetry/core';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { type Log, messageOf, PRODUCT } from '@sluice/contracts';
import type { Failure, Span, SpanAttributes, SpanStart, Tracer } from './tracer.ts';

/** Names and ids are a caller's text, of any length. */
const MAX_TEXT = 256;
const KINDS = { client: otel.SpanKind.CLIENT, internal: otel.SpanKind.INTERNAL };
const TARGETS = new Map([
  ['tools/call', 'gen_ai.tool.name'],
  ['prompts/get', 'gen_ai.prompt.name'],
]);

const propagator = new W3CTraceContextPropagator();

/** Spans by OpenTelemetry's conventions for MCP. The SDK reads the rest of its settings from `OTEL_*` itself. */
export class OtlpTracer implements Tracer {
  private readonly provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': 'sluice', 'service.version': PRODUCT.version }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanLimits: { attributeValueLengthLimit: MAX_TEXT },
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
  });
  private readonly tracer = this.provider.getTracer('sluice', PRODUCT.version);

  constructor(log: Log) {
    setGlobalErrorHandler((error) => log.warn({ error: messageOf(error) }, 'Spans could not be exported'));
  }

  serve(start: SpanStart, meta: object, headers: object): Span {
    const [ofMessage, ofHttp] = [contextIn(meta), contextIn(headers)];
    // One HTTP request may carry the messages of several traces, so beside a message's own context it is only a link.
    const links = ofMessage && ofHttp ? [{ context: ofHttp }] : [];
    return new OtlpSpan(this.tracer, start, ofMessage ?? ofHttp, { kind: otel.SpanKind.SERVER, links });
  }

  close(): Promise<void> {
    return this.provider.shutdown();
  }
}

class OtlpSpan implements Span {
  private readonly span: otel.Span;

  constructor(
    private readonly tracer: otel.Tracer,
    { method, target, attributes }: SpanStart,
    parent: otel.SpanContext | undefined,
    options: otel.SpanOptions,
  ) {
    const targetKey = TARGETS.get(method);
    const named = targetKey !== undefined && typeof target === 'string';
    const all = {
      'mcp.method.name': method,
      'gen_ai.operation.name': method === 'tools/call' ? 'execute_tool' : undefined,
      ...(named && { [targetKey]: target }),
      ...attributes,
    };
    const name = (named ? `${method} ${target}` : method).slice(0, MAX_TEXT).toWellFormed();
    this.span = tracer.startSpan(name, { ...options, attributes: present(all) }, contextOf(parent));
  }

  get traceId(): string {
    return this.span.spanContext().traceId;
  }

  child(kind: keyof typeof KINDS, start: SpanStart): Span {
    return new OtlpSpan(this.tracer, start, this.span.spanContext(), { kind: KINDS[kind] });
  }

  annotate(attributes: SpanAttributes): void {
    this.span.setAttributes(present(attributes));
  }

  propagate(meta: Record<string, unknown>): void {
    delete meta.tracestate;
    propagator.inject(contextOf(this.span.spanContext()), meta, otel.defaultTextMapSetter);
  }

  // The status has no description, since an error's message can quote arguments.
  end(failure: Failure | undefined): void {
    if (failure !== undefined) {
      const type = String(failure);
      this.annotate({ 'error.type': type, 'rpc.response.status_code': typeof failure === 'number' ? type : undefined });
      this.span.setStatus({ code: otel.SpanStatusCode.ERROR });
    }
    this.span.end();
  }
}

/** `_meta` can hold any JSON, and the propagator expects text. */
const TEXT_ONLY: otel.TextMapGetter<Partial<Record<string, unknown>>> = {
  keys: Object.keys,
  get: (carrier, key) => (typeof carrier[key] === 'string' ? carrier[key] : undefined),
};

function contextIn(carrier: object): otel.SpanContext | undefined {
  return otel.trace.getSpanContext(propagator.extract(otel.ROOT_CONTEXT, carrier, TEXT_ONLY));
}

function contextOf(span: otel.SpanContext | undefined): otel.Context {
  return span ? otel.trace.setSpanContext(otel.ROOT_CONTEXT, span) : otel.ROOT_CONTEXT;
}

/** A lone surrogate would make a collector refuse the whole batch, with other tenants' spans in it. */
function present(attributes: SpanAttributes): otel.Attributes {
  const kept: otel.Attributes = {};
  for (const [key, value] of Object.entries(attributes)) {
    if (value != null) kept[key] = typeof value === 'string' ? value.slice(0, MAX_TEXT).toWellFormed() : value;
  }
  return kept;
}
