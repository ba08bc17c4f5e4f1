import { z } from 'zod';
import { readAnswer } from './http-receiver.ts';
import type { Answer } from './request.ts';

const Status = z.object({ message: z.string() });
const Exported = z.object({
  partialSuccess: z
    .object({ rejectedLogRecords: z.coerce.number().default(0), errorMessage: z.string().nullish() })
    .nullish(),
});
type Exported = z.infer<typeof Exported>;

/** In protobuf, a `google.rpc.Status` has its code in field 1, and then the length of its message in field 2. */
// oxlint-disable-next-line no-control-regex -- These bytes are the fields' tags.
const BEFORE_MESSAGE = /^(?:\x08.)?\x12([\x80-\xff]?.)/s;

/** Returns undefined for what is no `ExportLogsServiceResponse`. A receiver may answer in either encoding, whichever it got. */
export async function readExported(answer: Answer): Promise<Exported | undefined> {
  if (answer.bytes.length === 0) return {};
  const json = readAnswer(answer, Exported);
  if (json || !isProtobuf(answer)) return json;
  const { ProtobufLogsSerializer } = await import('@opentelemetry/otlp-transformer');
  try {
    return Exported.parse(ProtobufLogsSerializer.deserializeResponse(answer.bytes));
  } catch {
    return undefined;
  }
}

/** The message of a failure. OpenTelemetry's library reads only the answers to a success. */
export function readStatus(answer: Answer): string | undefined {
  const [before, length] = BEFORE_MESSAGE.exec(answer.bytes.toString('latin1', 0, 5)) ?? [];
  if (!isProtobuf(answer) || !before || !length) return readAnswer(answer, Status)?.message;
  const [low = 0, high = 0] = Buffer.from(length, 'latin1');
  return answer.bytes.toString('utf8', before.length, before.length + (low % 128) + high * 128);
}

function isProtobuf({ headers }: Answer): boolean {
  return String(headers['content-type']).includes('protobuf');
}
