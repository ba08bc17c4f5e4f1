import { ImportEnvelope, Problem } from '@sluice/contracts';
import { tryParseJson } from '@sluice/protocol';
import { tableOf } from './formats/model.ts';

/** A request's body is the file itself, or `{file, values}`. */
export function openEnvelope(body: string): ImportEnvelope {
  const json = tableOf(tryParseJson(body));
  if (typeof json.file !== 'string') return { file: body, values: {} };
  const { data } = ImportEnvelope.safeParse(json);
  if (data) return data;
  throw Problem.at('values', 'request.invalid', 'Beside "file", send only "values": an object of texts.');
}
