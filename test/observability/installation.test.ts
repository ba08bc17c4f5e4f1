import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { BACKENDS, query, Stack, textReply, until } from '@sluice/testing';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { scriptsOn } from '../code/scripts-on.ts';
import { startReceiver } from '../sinks/webhook-receiver.ts';
import { useStack } from '../use-stack.ts';
import { startCollector } from './collector.ts';
import { scrape } from './scrape.ts';

function clientSpan() {
  const [traceId, id] = [16, 8].map((length) => randomBytes(length).toString('hex'));
  return { traceId, id, traceparent: `00-${traceId}-${id}-01` };
}

const toolCall = (name, rest = {}) => ({ id: 1, method: 'tools/call', params: { name, ...rest } });
const valuesWhen = (sluice, holds) =>
  until('the metrics', async () => {
    const { values } = await scrape(sluice);
    return holds(values) ? values : undefined;
  });

describe('with tracing and debug logs on', () => {
  const stack = new Stack();
  let collector;
  beforeAll(async () => {
    collector = await startCollector(stack);
    const env = {
      OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
      OTEL_BSP_SCHEDULE_DELAY: '20',
      SLUICE_LOG_LEVEL: 'debug',
    };
    await stack.start({ env });
  });
  afterAll(() => stack.stop());

  const linesAbout = (id, count) =>
    until('the log', () => {
      const lines = stack.sluice.output.split('\n').filter((line) => line.includes(`"requestId":"${id}"`));
      return lines.length >= count ? lines.map((line) => JSON.parse(line)) : undefined;
    });

  it("counts calls by verdict, and keeps the server's time out of the latency that it adds", async () => {
    const { upstream, agent } = await stack.tenantWithServer();
    upstream.scripts['tools/call'] = () => sleep(200, textReply('late'));
    const startedMs = performance.now();
    await agent.call('up__echo');
    const tookSeconds = (performance.now() - startedMs) / 1000;
    await agent.call('up__missing');
    await agent.legacy(toolCall('up__echo'), { authorization: 'Bearer wrong' });

    const { values } = await scrape(stack.sluice);
    expect(values).toMatchObject({
      'sluice_calls_total{kind="tool.call",verdict="ok"}': 1,
      'sluice_calls_total{kind="tool.call",verdict="refused"}': 1,
      'sluice_calls_total{kind="auth.failure",verdict="refused"}': 1,
      'sluice_call_codes_total{code="tool.unknown"}': 1,
      'sluice_http_responses_total{status="401"}': 1,
      'sluice_server_latency_seconds_bucket{le="0.1"}': 0,
      'sluice_added_latency_seconds_bucket{le="+Inf"}': 1,
    });
    expect(values.sluice_added_latency_seconds_sum).toBeGreaterThan(0);
    expect(values.sluice_added_latency_seconds_sum + values.sluice_server_latency_seconds_sum).toBeLessThan(
      tookSeconds,
    );
  });

  it.each(['modern', 'legacy'])(
    'continues a trace from the client to a %s server, with no arguments in it',
    async (era) => {
      const { tenant, upstream, agent } = await stack.tenantWithServer({ era });
      const [parent, http] = [clientSpan(), clientSpan()];
      const _meta = { traceparent: parent.traceparent, tracestate: 'a=b' };
      const message = toolCall('up__echo', { arguments: { text: 'hush-hush' }, _meta });
      const { result } = (await agent.legacy(message, { traceparent: http.traceparent })).body;
      const record = await tenant.recordOf(result);

      const [client, server, ...others] = await collector.trace(parent.traceId);
      expect(server).toMatchObject({
        service: 'sluice',
        kind: 'server',
        name: 'tools/call up__echo',
        parentId: parent.id,
        links: [http.traceId],
        failed: false,
        attributes: {
          'mcp.method.name': 'tools/call',
          'gen_ai.operation.name': 'execute_tool',
          'gen_ai.tool.name': 'up__echo',
          'jsonrpc.request.id': '1',
          'sluice.admission.id': record.id,
        },
      });
      expect(client).toMatchObject({ kind: 'client', name: 'tools/call echo', parentId: server.id });
      expect(others).toEqual([]);
      expect(upstream.calls[0].params._meta).toMatchObject({
        traceparent: `00-${parent.traceId}-${client.id}-01`,
        tracestate: 'a=b',
      });
      expect(record.traceId).toBe(parent.traceId);
      for (const secret of ['hush-hush', agent.key]) expect(collector.text()).not.toContain(secret);
    },
  );

  it("takes the header's context when _meta has none that is valid, and marks failures", async () => {
    const { agent } = await stack.tenantWithServer();
    const spanOf = async (message) => {
      const { traceId, traceparent } = clientSpan();
      await agent.legacy(message, { traceparent });
      return (await collector.trace(traceId))[0];
    };

    expect(await spanOf(toolCall('up__missing', { _meta: { traceparent: [{}], tracestate: 1 } }))).toMatchObject({
      failed: true,
      attributes: { 'error.type': 'tool_error', 'sluice.code': 'tool.unknown' },
    });
    expect(await spanOf({ id: 1, method: 'nothing' })).toMatchObject({
      failed: true,
      attributes: { 'error.type': '-32601', 'rpc.response.status_code': '-32601' },
    });
  });

  it("starts a trace for a client without one, with a script's calls as children", async () => {
    const { tenant, run } = await scriptsOn(stack)();
    const { traceId } = await tenant.recordOf(await run('await tools.up.echo({})'));

    const [client, inner, server] = await collector.trace(traceId);
    expect([server, inner, client]).toMatchObject([
      { kind: 'server', name: 'tools/call run_code', parentId: undefined },
      { kind: 'internal', name: 'tools/call up__echo', parentId: server.id },
      { kind: 'client', name: 'tools/call echo', parentId: inner.id },
    ]);
    expect(await tenant.records(`traceId=${traceId}`)).toHaveLength(2);
  });

  it('logs each request under its id, and no secret', async () => {
    const { agent } = await stack.tenantWithServer({}, { headers: { 'x-api-key': 'hush-theirs' } });
    const message = toolCall('up__echo', { arguments: { text: 'hush-hush' } });
    const { body } = await agent.at(`${agent.url}?token=hush-query`).legacy(message, { 'x-request-id': 'call-1' });

    expect(await linesAbout('call-1', 2)).toMatchObject([
      { admissionId: body.result._meta['sluice/admission'], kind: 'tool.call', verdict: 'ok' },
      { method: 'POST', route: '/mcp/:tenant/:endpoint?', status: 200 },
    ]);
    for (const secret of ['hush-', agent.key, stack.operator.token]) expect(stack.sluice.output).not.toContain(secret);
  });

  // On Node 20 the OAuth library warns of the runtime when it is first used.
  it.runIf(process.versions.node.startsWith('20.'))("logs a library's warning as JSON too", async () => {
    await fetch(`${stack.sluice.url}/oauth/${(await stack.tenant()).name}/token`, { method: 'POST' });
    const line = await until('the warning', () => /^.*Unsupported runtime.*\n/m.exec(stack.sluice.output)?.[0]);
    expect(JSON.parse(line)).toMatchObject({ level: 'warn' });
  });

  it('names a request that fails in Sluice, in the answer and in the log', async () => {
    const { agent } = await stack.tenantWithServer();
    const rename = (from, to) => query(stack.databaseUrl, `ALTER FUNCTION ${from} RENAME TO ${to}`);
    for (const name of ['find_tenant', 'list_tenants']) {
      await rename(name, `lost_${name}`);
      onTestFinished(async () => void (await rename(`lost_${name}`, name)));
    }
    const [mcp, rest] = [await agent.legacy({ id: 1, method: 'ping' }), await stack.operator.send('GET', 'tenants')];

    for (const [{ status, headers }, id] of [
      [mcp, mcp.body.error.data.requestId],
      [rest, rest.body.requestId],
    ]) {
      expect([status, headers.get('x-request-id')]).toEqual([500, id]);
      expect(await linesAbout(id, 2)).toMatchObject([{ level: 'error' }, { status: 500 }]);
    }
  });

  it("reports a failing sink's lag until it is paused", async () => {
    const [tenant, receiver] = await Promise.all([stack.tenant(), startReceiver(stack, () => 503)]);
    await tenant.admin.put('sinks/siem', receiver.spec);

    const behind = await valuesWhen(stack.sluice, (values) => values.sluice_sinks_failing === 1);
    expect(behind.sluice_sink_backlog_records).toBeGreaterThan(0);
    expect(behind.sluice_sink_lag_seconds).toBeGreaterThan(0);
    await query(stack.databaseUrl, 'UPDATE sinks SET paused = true');
    expect(await valuesWhen(stack.sluice, (values) => values.sluice_sinks_failing === 0)).toMatchObject({
      sluice_sink_lag_seconds: 0,
    });
  });

  it('still answers a scrape when the database does not', async () => {
    await query(stack.databaseUrl, 'DROP FUNCTION backlog');

    const values = await valuesWhen(stack.sluice, ({ sluice_database_up: up }) => up === 0);
    expect(values).not.toHaveProperty('sluice_sealing_lag_seconds');
    expect(values).toHaveProperty('process_resident_memory_bytes');
  });
});

describe.each(BACKENDS)('with queues on %s', (backend) => {
  const stack = useStack({ backend });

  it('reports what waits while no worker runs, and that a worker clears it', async () => {
    const [tenant, upstream, api] = await Promise.all([
      stack.tenant(),
      stack.upstream(),
      stack.replica(['--only', 'api']),
    ]);
    await stack.sluice.stop();
    await fetch(`${api.url}/v1/tenants/${tenant.name}/servers/up`, {
      method: 'PUT',
      headers: { authorization: `Bearer ${stack.operator.token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ url: upstream.url }),
    });

    const waiting = await valuesWhen(api, (values) => values['sluice_queue_depth{queue="index"}'] === 1);
    expect(waiting.sluice_sealing_backlog_batches).toBeGreaterThan(0);
    expect(waiting.sluice_sealing_lag_seconds).toBeGreaterThan(0);
    const worker = await stack.replica(['--only', 'worker']);
    const idle = (values) => values['sluice_queue_depth{queue="index"}'] + values.sluice_sealing_backlog_batches === 0;
    expect(await valuesWhen(worker, idle)).toMatchObject({ sluice_sealing_lag_seconds: 0, sluice_queues_up: 1 });
  });
});
