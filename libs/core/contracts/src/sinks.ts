import { z } from 'zod';
import { AuditRecord } from './audit.ts';
import { Name, PageQuery, SecretHeaders, text, Timestamp } from './fields.ts';

type Shape = z.ZodRawShape;

export const SinkFormat = z.enum(['native', 'ocsf', 'cef']);
export type SinkFormat = z.infer<typeof SinkFormat>;

const Kind = z
  .string()
  .max(100)
  .regex(/^[a-z_]+(\.[a-z_-]+)*(\.\*)?$/, 'Give a kind, such as tool.call, or a family, such as admin.*.');

export const SinkFilter = z.strictObject({
  kinds: z.array(Kind).min(1).max(100).optional(),
  decision: AuditRecord.shape.decision.optional(),
  servers: z.array(Name).min(1).max(100).optional(),
  alerts: z.boolean().optional().describe('Also every alert. By itself: only alerts.'),
});
export type SinkFilter = z.infer<typeof SinkFilter>;

const Seq = z.int().min(1);

const Ca = text(65_536)
  .regex(/-----BEGIN CERTIFICATE-----/, 'Give certificates as PEM.')
  .refine((pem) => !pem.includes('PRIVATE KEY'), 'Give certificates only, and no private key.');
const Label = text(255).min(1).optional();
const ack = z.boolean().optional().describe("Wait for Splunk's indexer acknowledgment.");

/** Lists each type of sink with its own fields. Every type also gets `all`, and those that take a secret get its shape. */
function byType<Url extends z.ZodType, All extends Shape, Headers extends Shape, Token extends Shape>(
  object: typeof z.strictObject,
  { url, all, headers, token }: { url: Url; all: All; headers: Headers; token: Token },
) {
  const common = { url, format: SinkFormat.default('native'), filter: SinkFilter.optional() };
  return z.discriminatedUnion('type', [
    object({
      type: z.literal('splunk'),
      ...common,
      index: Label,
      sourcetype: Label,
      ack,
      ...all,
      ...headers,
      ...token,
    }),
    object({ type: z.literal('opensearch'), ...common, index: Label, ...all, ...headers }),
    object({ type: z.literal('webhook'), ...common, ...all, ...headers }),
    object({ type: z.literal('otlp'), ...common, ...all, ...headers }),
    object({ type: z.literal('syslog'), ...common, ca: Ca.optional(), ...all }),
    object({ type: z.literal('file'), ...common, ...all }),
  ]);
}

const CLEAR = { url: text(2048), all: {}, headers: {}, token: {} };

/** A sink's options are the part of its spec that is stored in the clear. */
export const SinkOptions = byType(z.object, CLEAR);
export type SinkOptions = z.infer<typeof SinkOptions>;
export type SinkType = SinkOptions['type'];

/** The fields that may hold a secret are parameters, since a configuration file also takes references there. */
export function sinkSpecWith<Url extends z.ZodType, Headers extends z.ZodType, Token extends z.ZodType>(
  url: Url,
  headers: Headers,
  token: Token,
) {
  const fromSeq = Seq.optional().describe('Where a new sink starts. Ignored once it exists.');
  const paused = z.boolean().optional().describe('Left out, it stays as it is.');
  return byType(z.strictObject, { url, all: { fromSeq, paused }, headers: { headers }, token: { token } });
}

const HTTP = { protocols: ['http:', 'https:'], form: 'an http or https URL' };
const OTHER_URLS: Partial<Record<SinkType, typeof HTTP>> = {
  syslog: { protocols: ['tcp:', 'tls:'], form: 'tcp://host:port or tls://host:port' },
  file: { protocols: ['file:', 'stdout:'], form: 'file:///path or stdout:' },
};

function isComplete({ protocol, hostname, port, pathname, href }: URL): boolean {
  if (protocol === 'stdout:') return href === 'stdout:';
  if (protocol === 'file:') return hostname === '' && !/\/$|%2f|%00/i.test(pathname);
  return protocol.startsWith('http') || (hostname !== '' && Number(port) > 0 && pathname.length <= 1);
}

const Token = z
  .string()
  .max(4096)
  .regex(/^[\x21-\x7e]+$/, 'A token is printable ASCII, with no spaces.');

export const SinkSpec = sinkSpecWith(CLEAR.url, SecretHeaders.optional(), Token.optional()).superRefine(
  (spec, context) => {
    const fault = (field: string, message: string) => context.addIssue({ code: 'custom', path: [field], message });
    const { protocols, form } = OTHER_URLS[spec.type] ?? HTTP;
    const url = URL.canParse(spec.url) ? new URL(spec.url) : undefined;
    if (!url || !protocols.includes(url.protocol) || !isComplete(url)) fault('url', `Must be ${form}.`);
    else if (url.username || url.password) fault('url', 'Put credentials in headers, where they are encrypted.');
    else if ('ca' in spec && url.protocol === 'tcp:') fault('ca', 'Goes only with tls://.');
  },
);
export type SinkSpec = z.infer<typeof SinkSpec>;

export interface SinkSecrets {
  /** The URL is whole, with any key that it holds. */
  readonly url: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly token?: string;
  /** A webhook's signing secret has the form `whsec_…`. */
  readonly signingSecret?: string;
  /** The secret that was rotated out also signs until its time is up. */
  readonly retiring?: { readonly secret: string; readonly untilMs: number };
}

/** A sink's options with its decrypted secrets. */
export type SinkTarget<Type extends SinkType = SinkType> = Extract<SinkOptions, { type: Type }> & SinkSecrets;

export const SinkStatus = z.object({
  state: z.enum(['active', 'retrying', 'paused', 'stopped']),
  deliveredSeq: z.int().describe('Every record up to this one is done with.'),
  lagRecords: z.int().describe('Sealed records after it, before filtering.'),
  lagSeconds: z.int().describe('The age of the first of them.'),
  deliveredAt: Timestamp.nullable(),
  lastError: z.string().nullable(),
  lastErrorAt: Timestamp.nullable(),
  rejected: z.int().describe('Records that are set aside.'),
});
export type SinkStatus = z.infer<typeof SinkStatus>;

export const Sink = byType(z.object, {
  ...CLEAR,
  all: {
    name: Name,
    paused: z.boolean(),
    secretNames: z.array(z.string()).describe('The names of the stored headers, and `token` if there is one.'),
    secret: z.string().optional().describe("A webhook's signing secret, only in the answer that made it."),
    status: SinkStatus,
  },
}).meta({ id: 'Sink' });
export type Sink = z.infer<typeof Sink>;

export const SinkSigningSecrets = z
  .record(z.string(), z.string())
  .describe('The signing secrets of new webhook sinks, by name, shown this once.');

export const SinkReplay = z.strictObject({ fromSeq: Seq });
export type SinkReplay = z.infer<typeof SinkReplay>;

export const SinkTest = z
  .object({ ok: z.boolean(), error: z.string().nullable(), durationMs: z.int() })
  .meta({ id: 'SinkTest' });
export type SinkTest = z.infer<typeof SinkTest>;

export const RejectedQuery = PageQuery.extend({ cursor: z.coerce.number().int().min(0).optional() });
export type RejectedQuery = z.infer<typeof RejectedQuery>;

export const RejectedRecord = z
  .object({ seq: z.int(), id: z.uuid(), kind: z.string(), reason: z.string(), rejectedAt: Timestamp })
  .meta({ id: 'RejectedRecord' });
export type RejectedRecord = z.infer<typeof RejectedRecord>;
