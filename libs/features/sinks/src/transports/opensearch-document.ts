import type { SinkFormat } from '@sluice/contracts';
import { formatEvent, type SinkEvent } from '../formats/index.ts';

const TIME_FIELDS = ['@timestamp', 'time'];
const LOOKS_LIKE_A_DATE = /^[+-]?\d{4,10}(([-/]\d\d?){1,2}([T ]|$)|T)/;

/** An index gives a field the type of the first value that it sees there, so nobody's input may choose a type. */
export function toDocument(event: SinkEvent, format: SinkFormat): string {
  const formatted = formatEvent(event, format);
  const fields = typeof formatted === 'string' ? { message: formatted } : formatted;
  // Data streams demand @timestamp.
  return JSON.stringify({ '@timestamp': event.time, ...fields }, keepTypesSteady);
}

function keepTypesSteady(key: string, value: unknown): unknown {
  if (key === 'detail' && value !== null) return JSON.stringify(value);
  // A tool called 2026-01-01 would make `tool` a date, and every later call unfit. Behind a space it is text.
  const isText = typeof value === 'string' && !TIME_FIELDS.includes(key);
  return isText && LOOKS_LIKE_A_DATE.test(value) ? ` ${value}` : value;
}
