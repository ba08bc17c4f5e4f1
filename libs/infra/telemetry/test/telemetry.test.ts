import { expect, it } from 'vitest';
import { Metrics } from '../src/metrics/metrics.ts';
import { Reading } from '../src/metrics/reading.ts';
import { Scraper } from '../src/metrics/scraper.ts';
import { registryOf, Totals } from '../src/metrics/totals.ts';
import { openTracer } from '../src/traces/open-tracer.ts';

const log = { debug() {}, info() {}, warn() {}, error() {} };

const down = () => Promise.reject(new Error('down'));
const scrapeInOutage = async (metrics) =>
  (
    await new Scraper(() => metrics.registry.getMetricsAsJSON(), {
      database: { across: { backlog: down } },
      messaging: { depths: down },
    }).scrape()
  ).split('\n');

it("counts a value on a bound in that bound's bucket, and in all above", async () => {
  const metrics = new Metrics();
  for (const ms of [1, 2, 997]) metrics.serverLatency.observe(ms);

  const samples = ['bucket{le="0.001"} 1', 'bucket{le="0.01"} 2', 'bucket{le="+Inf"} 3', 'sum 1', 'count 3'];
  expect(await scrapeInOutage(metrics)).toEqual(
    expect.arrayContaining(samples.map((sample) => `sluice_server_latency_seconds_${sample}`)),
  );
});

it('starts the series that alerts watch at zero, and gives no sample for what it could not read', async () => {
  const lines = await scrapeInOutage(new Metrics());

  expect(lines).toContain('sluice_calls_total{kind="tool.call",verdict="unknown"} 0');
  expect(lines).toContain('sluice_call_codes_total{code="audit.unavailable"} 0');
  expect(lines).toContain('sluice_http_responses_total{status="503"} 0');
  expect(lines.filter((line) => /^sluice_(database|seal|sink|queue)/.test(line))).toEqual([
    'sluice_database_up 0',
    'sluice_queues_up 0',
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

it('adds up its sources, and keeps the counts of one that fails or has ended', async () => {
  const [totals, first, second] = [new Totals(), new Metrics(), new Metrics()];
  let readSecond = () => second.registry.getMetricsAsJSON();
  totals.include(() => first.registry.getMetricsAsJSON());
  const end = totals.include(() => readSecond());
  const lines = async () => (await registryOf([await totals.read()]).metrics()).split('\n');
  for (const metrics of [first, second]) metrics.serverLatency.observe(500);
  const sums = expect.arrayContaining(['sum 1', 'count 2'].map((sample) => `sluice_server_latency_seconds_${sample}`));

  expect(await lines()).toEqual(sums);
  readSecond = down;
  expect(await lines()).toEqual(sums);
  end();
  expect(await lines()).toEqual(sums);
});
