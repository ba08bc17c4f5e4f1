import { EXTENSION, META } from '@sluice/protocol';
import { textOf } from '@sluice/testing';
import { countTokens } from '@sluice/tokens';
import { describe, expect, it } from 'vitest';
import { addLibrary, EVERYTHING } from '../protocol/library-server.ts';
import { useSharedStack } from '../use-stack.ts';
import { harnessOf, idOf } from '../windows/harness.ts';

const stack = useSharedStack();

const MOST = 500;
/** The envelope around what is counted. */
const SLACK = 220;
const LONG = `${Array.from({ length: 3000 }, (_, at) => `line ${at}`).join(', ')} Zanzibar`;
const TASKS = { [META.clientCapabilities]: { extensions: { [EXTENSION.tasks]: {} } } };
const REQUESTS = {
  'resources/read': { uri: 'sluice://lib/file:///docs/a.md' },
  'prompts/get': { name: 'lib__greet', arguments: { who: 'Ada' } },
  'completion/complete': { ref: { type: 'ref/prompt', name: 'lib__greet' }, argument: { name: 'who', value: '' } },
  'tools/call': { name: 'lib__echo' },
};

async function setUp() {
  const tenant = await stack.tenant();
  const upstream = await addLibrary(stack, tenant, 'lib');
  const agent = await tenant.agent({ ...EVERYTHING, limits: { maxResultTokens: MOST } });
  const harness = harnessOf(tenant, agent);
  const window = await harness.open({ maxRetrievals: 3 });

  /** Has the server give `reply`, and checks that what arrives is within the cap, and is charged. */
  async function ask(method, reply, params = REQUESTS[method]) {
    upstream.scripts[method] = () => reply;
    const before = (await harness.rest.get(window)).tokens;
    const { text, body } = await agent.request(method, {
      ...params,
      _meta: { ...TASKS, 'sluice/window': idOf(window) },
    });
    expect(countTokens(text)).toBeLessThan(MOST + SLACK);
    expect((await harness.rest.get(window)).tokens).toBeGreaterThan(before);
    return body;
  }
  const restOf = async (notice) =>
    textOf(await agent.call('sluice_read_result', { handle: /r_[0-9a-f]{16}/.exec(notice)[0], query: 'Zanzibar' }));
  return { upstream, agent, ask, restOf };
}

describe.concurrent('an answer that is over the cap', () => {
  it.each(Object.keys(REQUESTS))('is cut and charged if it is an error of %s', async (method) => {
    const { ask, restOf } = await setUp();
    for (const fields of [{ message: LONG }, { message: 'Failed.', data: { trace: LONG } }]) {
      const { error, result } = await ask(method, { error: { code: -32_000, ...fields } });
      expect((error ?? result._meta['sluice/error']).code).toBe(-32_000);
      expect(await restOf(error?.message ?? textOf(result))).toContain('line 2999 Zanzibar');
    }
  });

  it('is charged, and passes unchanged, if it is a short error', async () => {
    const { ask } = await setUp();
    const error = { code: -32_000, message: 'Failed.', data: { retry: true } };
    expect((await ask('prompts/get', { error })).error).toEqual(error);
  });

  it('is cut if it is a prompt, by its messages or its description', async () => {
    const { ask, restOf } = await setUp();
    const said = (role, text) => ({ role, content: { type: 'text', text } });
    for (const result of [
      { messages: [said('user', 'Hello'), said('assistant', LONG)] },
      { description: LONG, messages: [said('user', 'Hello')] },
    ]) {
      const { messages } = (await ask('prompts/get', { result })).result;
      expect(messages[1].content.text).toContain('Hello');
      expect(await restOf(messages[0].content.text)).toContain('line 2999 Zanzibar');
    }
  });

  it('keeps the whole values that fit if it is a completion, and says that there are more', async () => {
    const { ask } = await setUp();
    const { result } = await ask('completion/complete', { result: { completion: { values: ['Ada', LONG, 'Bo'] } } });
    expect(result.completion).toEqual({ values: ['Ada'], total: 3, hasMore: true });
  });

  it("is cut if it is a resource that only claims to be a file or an app's page", async () => {
    const { ask, restOf } = await setUp();
    for (const claim of [{ mimeType: 'text/html;profile=mcp-app' }, { blob: '' }]) {
      const contents = [{ uri: 'file:///docs/a.md', text: LONG, ...claim }];
      const { result } = await ask('resources/read', { result: { contents } });
      expect(await restOf(result.contents[0].text)).toContain('line 2999 Zanzibar');
    }
  });

  it("is cut if it is a task's status or error, and polling takes no retrieval", async () => {
    const { ask, restOf } = await setUp();
    const working = { taskId: 't', status: 'working', statusMessage: LONG };
    const { taskId, statusMessage } = (await ask('tools/call', { result: { resultType: 'task', ...working } })).result;
    expect(statusMessage).toContain('cut');

    for (let poll = 0; poll < 4; poll++) await ask('tasks/get', { result: working }, { taskId });
    const failed = { taskId: 't', status: 'failed', error: { code: -32_000, message: LONG } };
    const { error } = (await ask('tasks/get', { result: failed }, { taskId })).result;
    expect(await restOf(error.message)).toContain('line 2999 Zanzibar');
  });
});
