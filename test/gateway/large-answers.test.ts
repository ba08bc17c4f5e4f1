import { gzipSync } from 'node:zlib';
import { LIMITS } from '@sluice/contracts';
import { encodeResponse, EXTENSION, ExactNumber, META } from '@sluice/protocol';
import { codeOf, EventLog, textOf, tool, until } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { addLibrary, EVERYTHING } from '../protocol/library-server.ts';
import { useSharedStack } from '../use-stack.ts';

const stack = useSharedStack();

const PADDING = ' '.repeat(LIMITS.inlineBytes);
const SECRET = 'a-secret-of-the-server';
const TEXT = `Write to ada@example.com with ${SECRET}, né 😀.`;
const MASKED = 'Write to MASKED_EMAIL@masked.invalid with [secret], né 😀.';
const LONG = Array.from({ length: 3000 }, (_, at) => `line ${at}`).join(', ');
const IMAGE = { type: 'image', mimeType: 'image/png', data: 'iVBOR'.padEnd(2 * LIMITS.inlineBytes, 'A') };
const LINK = { type: 'resource_link', name: 'row', uri: 'db://rows/7' };
const CAPABILITIES = { sampling: {}, elicitation: {}, extensions: { [EXTENSION.tasks]: {} } };
const outputSchema = { type: 'object', properties: { id: { type: 'integer' } }, required: ['id'] };
const text = (said) => ({ type: 'text', text: said });

const FRAMINGS = {
  json: (response, json) => response.writeHead(200, { 'content-length': Buffer.byteLength(json) }).end(json),
  events: (response, json) => response.writeHead(200).end(`: hello\r\n\r\nevent: message\r\ndata: ${json}\r\n\r\n`),
  gzip: (response, json) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(json)),
  closing: (response, json) => response.socket.end(`HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n${json}`),
};

async function setUp({ settings = {}, role = {} } = {}) {
  const tenant = await stack.tenant();
  const upstream = await addLibrary(stack, tenant, 'lib');
  upstream.tools = [tool('echo'), tool('typed', { outputSchema })];
  await tenant.addServer('lib', { url: upstream.url, headers: { 'x-api-key': SECRET }, sampling: true });
  await tenant.admin.put('settings', { maskInResults: ['email'], ...settings });
  const agent = await tenant.agent({ ...EVERYTHING, limits: { maxResultTokens: 4000 }, ...role });
  await until('the tools', async () => (await agent.names()).includes('lib__typed'));
  const answer = (method, reply, { padding = '', framing = 'json' } = {}) => {
    upstream.scripts[method] = ({ body, response }) =>
      void FRAMINGS[framing](response, encodeResponse(JSON.parse(body).id, reply) + padding);
  };
  return { tenant, upstream, agent, answer };
}

const ECHO = ['tools/call', { name: 'lib__echo' }];
const TYPED = ['tools/call', { name: 'lib__typed' }];
const READ = ['resources/read', { uri: 'sluice://lib/file:///docs/a.md' }];
const PROMPT = ['prompts/get', { name: 'lib__greet' }];
const ANSWERS = [
  [...ECHO, { result: { content: [text(TEXT), LINK], _meta: { mine: new ExactNumber('1.0') } } }],
  [...ECHO, { result: { content: [text(LONG)] } }],
  [...ECHO, { error: { code: -32_000, message: TEXT, data: { retry: true } } }],
  [...ECHO, { result: { resultType: 'unheard-of' } }],
  [...ECHO, { result: { resultType: 'task', taskId: 't', status: 'working' } }],
  [...ECHO, { result: { resultType: 'input_required', inputRequests: { a: { method: 'roots/list' } } } }],
  [...ECHO, { result: { resultType: 'input_required', inputRequests: { a: { method: 'elicitation/create' } } } }],
  [...TYPED, { result: { content: [], structuredContent: { id: new ExactNumber('9007199254740993') } } }],
  [...TYPED, { result: { content: [], structuredContent: { id: 'seven' } } }],
  [
    ...READ,
    {
      result: {
        contents: [
          { uri: 'file:///docs/a.md', text: TEXT },
          { uri: 'db://rows/1', text: '' },
        ],
      },
    },
  ],
  [...READ, { error: { code: -32_002, message: 'Gone.', data: { uri: 'file:///docs/a.md' } } }],
  [...PROMPT, { result: { messages: [{ role: 'user', content: [text(TEXT), LINK] }] } }],
];

describe.concurrent('a large answer', () => {
  it.each(Object.keys(FRAMINGS))('comes to the same reply and record as a short one, sent as %s', async (framing) => {
    const { tenant, agent, answer } = await setUp();
    const withoutIds = (json) => json.replace(/"(sluice\/admission|requestState|taskId)":"[^"]+"|r_[0-9a-f]{16}/g, '');
    for (const [method, params, reply] of ANSWERS) {
      const replies = [];
      for (const padding of ['', PADDING]) {
        answer(method, reply, { padding, framing });
        const _meta = { [META.clientCapabilities]: CAPABILITIES };
        replies.push(withoutIds((await agent.request(method, { ...params, _meta })).text));
      }
      // How much of a cut text fits depends on the tokens of its handle.
      const [short, large] = replies.map((json) =>
        json.length > 2000 ? json.replace(/\d/g, '').slice(0, 1000) : json,
      );
      expect(large).toBe(short);
    }

    const records = await until('the records', async () => {
      const all = (await tenant.records('server=lib')).filter(({ actor }) => actor.name === agent.principal);
      return all.length === 2 * ANSWERS.length && all;
    });
    const facts = records.map(({ kind, outcome, code, detail }) => ({ kind, outcome, code, masked: detail?.masked }));
    expect(facts.filter((_, at) => at % 2 === 1)).toEqual(facts.filter((_, at) => at % 2 === 0));
    expect(facts[1].masked).toEqual({ email: 1, secret: 1 });
  });

  it('is held to a large schema as a short one is', async () => {
    const properties = Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`p${at}`, { type: 'integer' }]));
    const schema = { type: 'object', properties };
    const { upstream, agent } = await stack.tenantWithServer({
      tools: [tool('wide', { inputSchema: schema, outputSchema: schema })],
    });
    for (const padding of ['', PADDING]) {
      upstream.scripts['tools/call'] = () => ({ result: { structuredContent: { p199: 'many' }, padding } });

      expect((await agent.call('up__wide', { p1: 1 }))._meta['sluice/outputFaults']).toEqual(['p199 must be integer']);
    }
    expect(codeOf(await agent.call('up__wide', { p199: [] }))).toBe('arguments.invalid');
  });

  it('is cut, and its rest can be read', async () => {
    const { agent, answer } = await setUp();
    answer('tools/call', { result: { structuredContent: { rows: Array(40).fill(LONG), last: 'Zanzibar' } } });
    const handle = (await agent.call('lib__echo'))._meta['sluice/result'];

    expect(textOf(await agent.call('sluice_read_result', { handle, query: 'Zanzibar' }))).toContain(
      '"last":"Zanzibar"',
    );
  });

  it('passes unchanged if it fits, to a client of either era, and is captured with no credential', async () => {
    const { tenant, agent, answer } = await setUp({
      settings: { maskInResults: [], capturePayloads: true, refuseCredentials: true },
    });
    const token = `ghp_${'a1B2c3'.repeat(6)}`;
    const mine = { id: new ExactNumber('9007199254740993'), note: LONG };
    answer('tools/call', { result: { content: [text(token), IMAGE, LINK], structuredContent: [1], _meta: { mine } } });

    const { text: json, body } = await agent.request(...ECHO);
    const legacy = (await agent.legacy({ id: 1, method: ECHO[0], params: ECHO[1] })).body.result;

    expect(body.result.content).toEqual([text(token), IMAGE, { ...LINK, uri: 'sluice://lib/db://rows/7' }]);
    expect(json).toContain('"mine":{"id":9007199254740993,"note":"line 0');
    expect(body.result).toMatchObject({ resultType: 'complete', structuredContent: [1] });
    expect(legacy).toMatchObject({
      structuredContent: { result: [1] },
      content: [text(token), IMAGE, { type: 'text' }],
    });
    const { id } = await tenant.recordOf(body.result);
    const payloads = JSON.stringify(await tenant.admin.get(`audit/payloads/${id}`));
    expect([payloads.includes('MASKED_CREDENTIAL'), payloads.includes(token)]).toEqual([true, false]);
  });

  it('is kept whole for a caller who was given a handle', async () => {
    const { upstream, agent } = await setUp({ settings: { slowCallSeconds: 3 } });
    let finish;
    upstream.scripts['tools/call'] = () => new Promise((resolve) => (finish = resolve));
    const handle = (await agent.call('lib__echo'))._meta['sluice/handle'];
    finish({ result: { content: [IMAGE] } });

    const collected = await until('the result', async () => {
      const result = await agent.call('sluice_read_result', { handle });
      return codeOf(result) !== 'call.running' && result;
    });
    expect(collected.content).toEqual([IMAGE]);
  });

  it('reaches a script whole', async () => {
    const { agent, answer } = await setUp({ role: { codeMode: true } });
    answer('tools/call', { result: { structuredContent: { rows: Array(20).fill(LONG), to: TEXT } } });
    const code = 'const { rows, to } = await tools.lib.echo(); console.log(rows.join("").length, to)';

    expect(textOf(await agent.call('run_code', { code }))).toContain(`${20 * LONG.length} ${MASKED}`);
  });

  it('may be a question, whose state comes back to the server', async () => {
    const { upstream, agent } = await setUp();
    const question = { method: 'sampling/createMessage', params: { messages: [{ role: 'user', content: IMAGE }] } };
    upstream.scripts['tools/call'] = ({ params: { requestState } }) => ({
      result: requestState
        ? { content: [text(`${requestState.length}`)] }
        : { resultType: 'input_required', inputRequests: { look: question }, requestState: LONG },
    });
    const params = { ...ECHO[1], _meta: { [META.clientCapabilities]: CAPABILITIES } };

    const { inputRequests, requestState } = (await agent.request('tools/call', params)).body.result;
    const { result } = (await agent.request('tools/call', { ...params, requestState, inputResponses: {} })).body;

    expect(inputRequests).toEqual({ look: question });
    expect(textOf(result)).toBe(`${LONG.length}`);
  });

  it('is withheld if it has too many fields of its own, or is nested too deep', async () => {
    const { tenant, agent, answer } = await setUp();
    const fields = Object.fromEntries(Array.from({ length: LIMITS.largeAnswerFields }, (_, at) => [`f${at}`, 1]));
    const deep = JSON.parse('['.repeat(LIMITS.jsonDepth) + ']'.repeat(LIMITS.jsonDepth));
    for (const extra of [fields, { deep }]) {
      answer('tools/call', { result: { content: [IMAGE], ...extra } });
      const result = await agent.call('lib__echo');

      expect(codeOf(result)).toBe('result.withheld');
      expect(await tenant.recordOf(result)).toMatchObject({ outcome: 'withheld' });
    }
  });
});

describe.concurrent('a large notification', () => {
  it('is masked, and keeps its place among the others', async () => {
    const { upstream, agent } = await setUp();
    upstream.scripts['tools/call'] = ({ notify, params: { _meta } }) => {
      for (const [progress, message] of ['first', TEXT + PADDING, 'last'].entries())
        notify('notifications/progress', { progressToken: _meta.progressToken, progress, message });
      return { result: { content: [] } };
    };
    const log = new EventLog(await agent.open('tools/call', { ...ECHO[1], _meta: { progressToken: 'p' } }));
    await log.ended;

    expect(log.messages.map(({ params }) => params)).toEqual([
      ...['first', MASKED + PADDING, 'last'].map((message, progress) => ({ progressToken: 'p', progress, message })),
      undefined,
    ]);
  });
});
