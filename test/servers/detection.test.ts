import { MODERN_VERSION } from '@sluice/protocol';
import { ProtectedServer, tool, until } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';
import { frame, oddServer, STREAM, TRANSPORT } from './odd-server.ts';

const stack = useSharedStack();
const HTML = { 'content-type': 'text/html' };
const JSON_TYPE = { 'content-type': 'application/json' };
const rpc = (status, fields) => (response, id) =>
  response.writeHead(status, JSON_TYPE).end(JSON.stringify({ jsonrpc: '2.0', id, ...fields }));
const NOT_FOUND = { code: -32601, message: 'Method not found' };

const ANSWERS = {
  ...Object.fromEntries(
    [200, 202, 204, 302, 400, 403, 404, 405, 406, 415, 422, 429, 500, 501, 503].map((status) => [
      `an empty ${status}`,
      (response) => response.writeHead(status).end(),
    ]),
  ),
  'a 401 with a challenge': (response) => response.writeHead(401, { 'www-authenticate': 'Bearer' }).end(),
  'a web page': (response) => response.writeHead(200, HTML).end('<html>Hello</html>'),
  'a firewall’s page': (response) => response.writeHead(403, HTML).end('<html>Blocked</html>'),
  'a redirect to another origin': (response) => response.writeHead(307, { location: 'http://127.0.0.1:1/' }).end(),
  'JSON that is no message': (response) => response.writeHead(200, JSON_TYPE).end('{"status":"ok"}'),
  'JSON that is cut short': (response) => response.writeHead(200, JSON_TYPE).end('{"jsonrpc":"2.'),
  'JSON nested too deep': (response) => response.writeHead(200, JSON_TYPE).end('['.repeat(1000)),
  'gzip that is none': (response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end('plain'),
  'an error': rpc(200, { error: NOT_FOUND }),
  'an error with a null id': rpc(200, { id: null, error: NOT_FOUND }),
  'a 400 with a null id': rpc(400, { id: null, error: { code: -32700, message: 'Parse error' } }),
  'an error under another id': rpc(400, { id: 'server-error', error: NOT_FOUND }),
  'an empty result': rpc(200, { result: {} }),
  'a null result': rpc(200, { result: null }),
  'an empty stream': (response) => response.writeHead(200, STREAM).end(),
  'a stream of another message': (response) => response.writeHead(200, STREAM).end(frame({ id: -1, result: {} })),
  'an endpoint event': (response) => response.writeHead(200, STREAM).write('event: endpoint\ndata: /messages\n\n'),
  'a reset': (response) => response.socket.resetAndDestroy(),
  'bytes that are no HTTP': (response) => response.socket.end('SSH-2.0\r\n'),
  'a silent stream': (response) => response.writeHead(200, STREAM).flushHeaders(),
  silence: () => {},
};

async function testOf(tenant, kind, arrange) {
  const server = await oddServer(stack, kind, arrange);
  return { server, ...(await tenant.admin.post('servers/up/test', { url: server.url })) };
}

const answering = (probes, answer) => (server) =>
  (server.front = ({ what, message, url, response }) => {
    if (!probes.includes(what) || url !== '/mcp') return false;
    answer(response, message.id);
    return true;
  });

describe.concurrent('finding a server’s revision and transport', () => {
  it.each([
    ['legacy', ['server/discover']],
    ['session', ['server/discover']],
    ['sse', ['server/discover', 'initialize']],
    ['legacy', ['notifications/initialized']],
    ['session', ['notifications/initialized']],
    ['session', ['GET', 'DELETE']],
  ])(
    'survives any answer of a %s server to %j',
    async (kind, probes) => {
      const tenant = await stack.tenant();
      const found = {};
      for (const [name, answer] of Object.entries(ANSWERS)) {
        const { transport, tools, failure } = await testOf(tenant, kind, answering(probes, answer));
        found[name] = failure ?? [transport, tools.length];
      }
      expect(found).toEqual(Object.fromEntries(Object.keys(ANSWERS).map((name) => [name, [TRANSPORT[kind], 1]])));
    },
    180_000,
  );

  it('waits for a modern server that is slow, though it turns the older ways down at once', async () => {
    const { protocolVersion } = await testOf(await stack.tenant(), 'modern', (server) => {
      let held;
      server.front = ({ what, message, response }) => {
        const result = { supportedVersions: [MODERN_VERSION], capabilities: { tools: {} } };
        if (what === 'server/discover') return (held = () => rpc(200, { result })(response, message.id));
        if (what === 'GET') response.on('close', held);
        return false;
      };
    });
    expect(protocolVersion).toBe(MODERN_VERSION);
  });

  it.each(['legacy', 'session', 'sse'])(
    'offers older revisions to a %s server that refuses the newest',
    async (kind) => {
      const tenant = await stack.tenant();
      for (const data of [undefined, { supported: ['2024-11-05'] }]) {
        const found = await testOf(tenant, kind, (server) => {
          const error = { code: -32602, message: 'Unsupported protocol version', data };
          server.spell = (answer, what) =>
            what === 'initialize' && answer.result.protocolVersion !== '2024-11-05'
              ? { ...answer, result: undefined, error }
              : answer;
        });
        expect(found).toMatchObject({ ok: true, transport: TRANSPORT[kind], protocolVersion: '2024-11-05' });
      }
    },
  );

  it.each([
    ['unauthorized', 'every probe gets 401', 401, 401],
    ['unauthorized', 'only a modern request gets as far as the check of its credentials', 401, 400],
    ['unauthorized', 'only an older request gets that far', 400, 401],
    ['rejected', 'a firewall stops server/discover, and the server is down', 403, 503],
    ['rejected', 'nothing is at the path', 404, 404],
  ])('ends as %s if %s', async (reason, _, toDiscover, toOthers) => {
    const { failure } = await testOf(await stack.tenant(), 'legacy', (server) => {
      server.front = ({ what, response }) =>
        response.writeHead(what === 'server/discover' ? toDiscover : toOthers).end();
    });
    expect(failure.reason).toBe(reason);
  });

  it('spends no refresh of an account’s token on a 401 to server/discover alone', async () => {
    const [tenant, notes] = [await stack.tenant(), stack.own(await ProtectedServer.start({ sessions: true }))];
    const guard = notes.guard.bind(notes);
    notes.guard = async (request, response) =>
      request.headers['mcp-method'] === 'server/discover' ? response.writeHead(401).end() : guard(request, response);
    const [agent] = await Promise.all([tenant.agent(), tenant.addServer('notes', { url: notes.url })]);
    const rest = tenant.admin.as(agent.key);
    const at = (action = '') => `servers/notes/connections/mine${action}?owner=${agent.principal}`;
    await rest.put(at(), { label: 'Mine', oauth: {} });
    const { search } = await notes.signIn((await rest.post(at('/authorize'))).url, 'ann');
    await rest.post('authorizations', { query: search });

    await until('the listing', async () => (await rest.get(at())).status === 'ready');
    expect(notes.refreshes).toBe(0);
  }, 180_000);

  it.each(['modern', 'legacy', 'session', 'sse'])('passes a firewall that wants a User-Agent (%s)', async (kind) => {
    const { ok, server } = await testOf(await stack.tenant(), kind, () => {});
    expect(ok).toBe(true);
    expect(server.seen.filter(({ headers }) => !headers['user-agent']?.startsWith('Sluice/'))).toEqual([]);
  });
});

describe.concurrent.each(['modern', 'legacy', 'session', 'sse'])('the list of a %s server', (kind) => {
  const page = (names, nextCursor?) => ({ tools: [...names].map((name) => tool(name)), nextCursor });
  const pages = (byCursor) => (server) => (server.list = (cursor) => byCursor[cursor ?? 'first']);
  const inTurn = (all) => (server) => (server.list = () => (all.length > 1 ? all.shift() : all[0]));
  const ENDLESS = [expect.stringContaining('no end')];

  async function expectLists(cases) {
    const tenant = await stack.tenant();
    for (const [name, [arrange, names, warnings = []]] of Object.entries(cases)) {
      const found = await testOf(tenant, kind, arrange);
      const seen = { name, failure: found.failure, names: found.tools.map((each) => each.tool).join('') };
      expect({ ...seen, warnings: found.warnings }).toEqual({ name, failure: null, names, warnings });
    }
  }

  it('keeps the distinct tools when cursors repeat or go round, with a warning', () =>
    expectLists({
      'the last page repeats its cursor': [pages({ first: page('a', 'x'), x: page('b', 'x') }), 'ab', ENDLESS],
      'a circle': [pages({ first: page('a', 'x'), x: page('b', 'y'), y: page('c', 'x') }), 'abc', ENDLESS],
      'the cursor is ignored': [inTurn([page('ab', 'x')]), 'ab', ENDLESS],
      'one cursor for every page': [inTurn([page('a', 'x'), page('b', 'x'), page('c', 'x'), page('d')]), 'abcd'],
      'cursors that count on': [
        (server) => (server.list = (cursor) => page(cursor ? '' : 'a', String(Number(cursor ?? 0) + 1))),
        'a',
        ENDLESS,
      ],
      'an empty cursor at the end': [inTurn([page('ab', '')]), 'ab'],
      'an empty cursor that is then refused': [pages({ first: page('ab', '') }), 'ab'],
      'a cursor that is a number': [pages({ first: page('a', 1), 1: page('b', 0) }), 'ab'],
      'a null cursor': [inTurn([page('a', null)]), 'a'],
    }));

  it('is read in spite of one odd field', () => {
    const spelled = (change) => (server) => (server.spell = (answer) => ({ ...answer, ...change(answer) }));
    const greeting = (fields) => spelled(({ result }) => result?.capabilities && { result: { ...result, ...fields } });
    const nulls = { description: null, annotations: null, outputSchema: null, title: null, _meta: null };
    return expectLists({
      'no jsonrpc': [spelled(() => ({ jsonrpc: undefined })), 'echo'],
      'ids as strings': [spelled(({ id }) => ({ id: String(id) })), 'echo'],
      'a null error': [spelled(({ error = null }) => ({ error, method: null })), 'echo'],
      'null capabilities': [greeting({ capabilities: null, instructions: null, serverInfo: {} }), 'echo'],
      'capabilities as a list': [greeting({ capabilities: [] }), 'echo'],
      'capabilities as flags': [greeting({ capabilities: { tools: true, prompts: true, resources: [] } }), 'echo'],
      'a revision that is no date': [greeting({ protocolVersion: '1.0' }), 'echo'],
      'null fields in a tool': [inTurn([{ tools: [tool('a', nulls)], ttlMs: null }]), 'a'],
      'null for no tools': [inTurn([{ tools: null }]), ''],
      'tools by index': [inTurn([{ tools: { 0: tool('a'), 2: tool('b') } }]), 'ab'],
      'malformed tools among good ones': [
        inTurn([{ tools: [tool('a'), null, 'b', { name: 7 }, tool('c')] }]),
        'ac',
        [expect.stringContaining('no name')],
      ],
    });
  });
});
