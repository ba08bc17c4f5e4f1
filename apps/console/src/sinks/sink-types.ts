import type { Schemas } from '../api/client.ts';

export type Sink = Schemas['Sink'];
export type TypeField = 'headers' | 'token' | 'index' | 'sourcetype' | 'ack' | 'ca';

interface SinkType {
  readonly label: string;
  readonly example: string;
  readonly hint: string;
  readonly fields: readonly TypeField[];
}

export const SINK_TYPES: Record<Sink['type'], SinkType> = {
  webhook: {
    label: 'Webhook',
    example: 'https://siem.example.com/sluice',
    hint: 'Batches are signed as Standard Webhooks, with a secret that you get on saving.',
    fields: ['headers'],
  },
  splunk: {
    label: 'Splunk',
    example: 'https://splunk.example.com:8088',
    hint: "The HTTP Event Collector's base URL.",
    fields: ['token', 'index', 'sourcetype', 'ack', 'headers'],
  },
  opensearch: {
    label: 'OpenSearch',
    example: 'https://search.example.com:9200',
    hint: "The cluster's base URL. Put credentials in an Authorization header.",
    fields: ['index', 'headers'],
  },
  otlp: {
    label: 'OTLP',
    example: 'https://collector.example.com:4318',
    hint: "The collector's base URL, for logs over HTTP.",
    fields: ['headers'],
  },
  syslog: {
    label: 'Syslog',
    example: 'tls://logs.example.com:6514',
    hint: 'tcp://host:port or tls://host:port.',
    fields: ['ca'],
  },
  file: {
    label: 'File',
    example: 'file:///var/log/sluice.ndjson',
    hint: "A path on the worker's host, in a folder that exists, or stdout:.",
    fields: [],
  },
};

export const FORMATS: Record<NonNullable<Sink['format']>, string> = { native: 'Native', ocsf: 'OCSF', cef: 'CEF' };

/** Reads the fields that only some types of sink have. */
export function typeFieldsOf(sink?: Sink): {
  type?: string;
  index?: string;
  sourcetype?: string;
  ack?: boolean;
  ca?: string;
} {
  return sink ?? {};
}
