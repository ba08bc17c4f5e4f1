import { type Pairs, recordOf } from '../forms/secret-pairs.tsx';
import { type Sink, SINK_TYPES, type TypeField, typeFieldsOf } from './sink-types.ts';

export type SinkDraft = ReturnType<typeof draftOf>;

export function draftOf(sink?: Sink) {
  const { index = '', sourcetype = '', ack = false, ca = '' } = typeFieldsOf(sink);
  return {
    name: sink?.name ?? '',
    type: sink?.type ?? 'webhook',
    url: sink?.url ?? '',
    format: sink?.format ?? 'native',
    headers: null as Pairs,
    token: '',
    index,
    sourcetype,
    ack,
    ca,
    filter: {
      kinds: sink?.filter?.kinds ?? [],
      servers: sink?.filter?.servers ?? [],
      decision: sink?.filter?.decision ?? ('' as const),
      alerts: sink?.filter?.alerts ?? false,
    },
    fromSeq: '' as number | '',
  };
}

export function specOf(draft: SinkDraft) {
  const { type, url, format, fromSeq } = draft;
  const own = <Value>(field: TypeField, value: Value) =>
    SINK_TYPES[type].fields.includes(field) && value ? value : undefined;
  return {
    type,
    url: url.trim(),
    format,
    filter: filterOf(draft.filter),
    fromSeq: fromSeq === '' ? undefined : fromSeq,
    headers: own('headers', recordOf(draft.headers)),
    token: own('token', draft.token),
    index: own('index', draft.index),
    sourcetype: own('sourcetype', draft.sourcetype),
    ack: own('ack', draft.ack),
    ca: own('ca', draft.ca),
  };
}

function filterOf({ kinds, servers, decision, alerts }: SinkDraft['filter']): Sink['filter'] {
  const filter = {
    ...(kinds.length > 0 && { kinds }),
    ...(servers.length > 0 && { servers }),
    ...(decision && { decision }),
    ...(alerts && { alerts }),
  };
  return Object.keys(filter).length > 0 ? filter : undefined;
}
