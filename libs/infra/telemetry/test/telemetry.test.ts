import { expect, it } from 'vitest';
import { Histogram } from '../src/metrics/instruments.ts';
import { Reading } from '../src/metrics/reading.ts';
import { openTracer } from '../src/traces/open-tracer.ts';

const log = { debug() {}, info() {}, warn() {}, error() {} };

it("counts a value on a bound in that bound's bucket, and in all above", () => {
  const histogram = new Histogram([1, 10]);
  for (const ms of [1, 2, 997]) histogram.observe(ms);

  expect(histogram.samples().map(({ labels, suffix, value }) => [labels?.le ?? suffix, value])).toEqual([
    [0.001, 1],
    [0.01, 2],
    ['+Inf', 3],
    ['_sum', 1],
    ['_count', 3],
  ]);
});

it('asks a source that hangs once, however often it is scraped', async () => {
  let asked = 0;
  const reading = new Reading(() => new Promise(() => asked++));

  expect(await Promise.all([reading.get(), reading.get()])).toEqual([undefined, undefined]);
  expect(asked).toBe(1);
});

it('traces only when a collector is named, and refuses settings that would lose every span', async () => {
  const named = { OTEL_EXPORTER_OTLP_ENDPOINT: 'http://127.0.0.1:4318' };

  for (const env of [{}, { OTEL_EXPORTER_OTLP_ENDPOINT: '' }, { ...named, OTEL_SDK_DISABLED: 'true' }])
    expect(await openTracer(env, log)).toBeUndefined();
  await expect(openTracer({ OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: 'collector:4318' }, log)).rejects.toThrow(
    'TRACES_ENDPOINT',
  );
  await expect(openTracer({ ...named, OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' }, log)).rejects.toThrow('OTLP_PROTOCOL');
});
