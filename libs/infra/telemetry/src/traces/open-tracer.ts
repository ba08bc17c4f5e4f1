import type { Log } from '@sluice/contracts';
import type { Tracer } from './tracer.ts';

/** Returns undefined, and loads nothing of the SDK, unless a collector is named. */
export async function openTracer(env: NodeJS.ProcessEnv, log: Log): Promise<Tracer | undefined> {
  const given = (suffix: string) =>
    [`OTEL_EXPORTER_OTLP_TRACES_${suffix}`, `OTEL_EXPORTER_OTLP_${suffix}`].find((name) => env[name]?.trim());
  const [endpoint, protocol] = [given('ENDPOINT'), given('PROTOCOL')];
  if (!endpoint || env.OTEL_SDK_DISABLED?.toLowerCase() === 'true' || env.OTEL_TRACES_EXPORTER === 'none')
    return undefined;

  // The SDK would fall back to localhost, or speak to a gRPC port in vain, without a word.
  const url = env[endpoint]!.trim();
  if (!/^https?:\/\//.test(url) || !URL.canParse(url))
    throw new Error(`${endpoint} must be an http or https URL, such as http://collector:4318.`);
  if (protocol && env[protocol] !== 'http/protobuf')
    throw new Error(`${protocol} must be http/protobuf, which collectors take on port 4318.`);

  const { OtlpTracer } = await import('./otlp-tracer.ts');
  return new OtlpTracer(log);
}
