import { gunzipSync } from 'node:zlib';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { referenceServer, textOf, until } from '@sluice/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';

const CAPABILITIES = { elicitation: { form: {}, url: {} }, sampling: {}, roots: {} };
const DOCUMENT = 'sluice://everything/demo://resource/static/document/architecture.md';

describe('the reference server, through the gateway', () => {
  const stack = useSharedStack();
  let tenant;

  beforeAll(async () => {
    tenant = await stack.tenant();
    // Its gzip tool would fetch any URL.
    const env = { GZIP_ALLOWED_DOMAINS: '127.0.0.1' };
    await tenant.addServer('everything', {
      ...referenceServer('everything', 'stdio'),
      env,
      sampling: true,
      roots: true,
      audited: true,
    });
    await tenant.admin.put('endpoints/all', { tools: ['*'], collapse: 'never' });
  });

  describe.each(['modern', 'legacy'])('to a %s client', (era) => {
    const modern = era === 'modern';
    const [asked, logs, updates] = [[], [], []];
    let client;

    const call = (tool, args = {}, options?) =>
      client.callTool({ name: `everything__${tool}`, arguments: args }, options);
    const read = async (uri) => (await client.readResource({ uri })).contents[0];

    beforeAll(async () => {
      const { key } = await tenant.agent({ grants: [{ tools: ['*'] }], resources: ['*'], prompts: ['*'] });
      const options = { capabilities: CAPABILITIES, ...(modern && { versionNegotiation: { mode: 'auto' } }) };
      client = new Client({ name: 'test-client', version: '1.0.0' }, options);
      client.setRequestHandler('elicitation/create', ({ params }) => {
        asked.push(params);
        if (params.mode === 'url') return { action: 'accept' };
        const content = params.requestedSchema.properties.interpretation
          ? { interpretation: 'snake' }
          : { name: 'Ada' };
        return { action: 'accept', content };
      });
      client.setRequestHandler('sampling/createMessage', () => ({
        role: 'assistant',
        model: 'test',
        content: { type: 'text', text: 'Sampled.' },
      }));
      client.setRequestHandler('roots/list', () => ({ roots: [{ uri: `file:///${era}` }] }));
      client.setNotificationHandler('notifications/message', ({ params }) => void logs.push(params));
      client.setNotificationHandler('notifications/resources/updated', ({ params }) => void updates.push(params.uri));
      const requestInit = { headers: { authorization: `Bearer ${key}` } };
      await client.connect(new StreamableHTTPClientTransport(new URL(`${tenant.mcpUrl}/all`), { requestInit }));
    });
    afterAll(() => client.close());

    it('gives its instructions, and the tools that depend on capabilities', async () => {
      expect(client.getInstructions()).toContain('Everything Server');
      const names = (await client.listTools()).tools.map(({ name }) => name);
      const conditional = ['get-roots-list', 'trigger-sampling-request', 'trigger-url-elicitation'];
      expect(names).toEqual(expect.arrayContaining(conditional.map((tool) => `everything__${tool}`)));
    });

    it('answers with text, images, annotations, structure and progress', async () => {
      expect(textOf(await call('echo', { message: 'hello' }))).toBe('Echo: hello');
      expect(textOf(await call('get-sum', { a: 2, b: 3 }))).toContain('5');
      expect(textOf(await call('get-env'))).toContain('GZIP_ALLOWED_DOMAINS');
      expect((await call('get-tiny-image')).content).toContainEqual(expect.objectContaining({ mimeType: 'image/png' }));
      expect((await call('get-annotated-message', { messageType: 'error' })).content[0].annotations.priority).toBe(1);
      expect((await call('get-structured-content', { location: 'Chicago' })).structuredContent).toHaveProperty(
        'humidity',
      );
      const seen = [];
      await call(
        'trigger-long-running-operation',
        { duration: 1, steps: 5 },
        // The SDK also reports each round of questions as progress, without a total.
        { onprogress: ({ progress, total }) => total && seen.push(progress) },
      );
      // The server asks for roots soon after it starts, and progress is dropped while a call waits for an answer.
      expect(seen.length).toBeGreaterThan(1);
      expect(seen).toEqual([1, 2, 3, 4, 5].filter((step) => seen.includes(step)));
    });

    it('serves prompts and completes their arguments', async () => {
      const get = async (name, args?) =>
        (await client.getPrompt({ name: `everything__${name}`, arguments: args })).messages;
      expect((await client.listPrompts()).prompts).toHaveLength(4);
      expect(await get('simple-prompt')).toHaveLength(1);
      expect((await get('args-prompt', { city: 'Oslo' }))[0].content.text).toContain('Oslo');
      const [, embedded] = await get('resource-prompt', { resourceType: 'Text', resourceId: '1' });
      expect((await read(embedded.content.resource.uri)).text).toContain('Resource 1');

      const ref = { type: 'ref/prompt', name: 'everything__completable-prompt' };
      const context = { arguments: { department: 'Engineering' } };
      const { completion } = await client.complete({ ref, argument: { name: 'name', value: 'A' }, context });
      expect(completion.values).toEqual(['Alice']);
    });

    it('serves resources and templates', async () => {
      expect((await client.listResources()).resources.map(({ uri }) => uri)).toContain(DOCUMENT);
      expect(await read(DOCUMENT)).toMatchObject({ uri: DOCUMENT, mimeType: 'text/markdown' });
      const { uriTemplate } = (await client.listResourceTemplates()).resourceTemplates.find((each) =>
        each.uriTemplate.includes('blob'),
      );
      expect(atob((await read(uriTemplate.replace('{resourceId}', '7'))).blob)).toContain('Resource 7');
      const argument = { name: 'resourceId', value: '7' };
      expect(
        (await client.complete({ ref: { type: 'ref/resource', uri: uriTemplate }, argument })).completion.values,
      ).toEqual(['7']);
    });

    it('gives links that lead back, also to what a call has made', async () => {
      const link = (await call('get-resource-links', { count: 1 })).content.find(({ uri }) => uri);
      expect(await read(link.uri)).toMatchObject({ uri: link.uri });
      const { resource } = (await call('get-resource-reference')).content.find(({ type }) => type === 'resource');
      expect(await read(resource.uri)).toMatchObject({ uri: resource.uri });
      const [made] = (await call('gzip-file-as-resource', { name: 'a.gz', data: `data:text/plain,${era}` })).content;
      expect(gunzipSync(Buffer.from((await read(made.uri)).blob, 'base64')).toString()).toBe(era);
    });

    it('reports on a resource that is subscribed to', async () => {
      await (modern
        ? client.listen({ resourceSubscriptions: [DOCUMENT] })
        : client.subscribeResource({ uri: DOCUMENT }));
      await call('toggle-subscriber-updates');
      expect(await until('an update', () => updates[0])).toBe(DOCUMENT);
      await call('toggle-subscriber-updates');
    });

    it('logs', async () => {
      if (!modern) await client.setLoggingLevel('debug');
      const _meta = modern ? { 'io.modelcontextprotocol/logLevel': 'debug' } : undefined;
      await client.callTool({ name: 'everything__toggle-simulated-logging', arguments: {}, _meta });
      expect(await until('a log', () => logs.find(({ data }) => /level.message/.test(data)))).toHaveProperty('level');
      await call('toggle-simulated-logging');
    });

    it('asks for a form, a sample and roots', async () => {
      expect(textOf(await call('trigger-elicitation-request'))).toContain('Ada');
      expect(textOf(await call('trigger-sampling-request', { prompt: 'Say it.' }))).toContain('Sampled.');
      expect(textOf(await call('get-roots-list'))).toContain(`file:///${era}`);
    });

    it.each([false, true])('asks for a visit to a URL (by an error first: %s)', async (errorPath) => {
      asked.length = 0;
      const url = 'http://127.0.0.1/sign-in';
      expect(textOf(await call('trigger-url-elicitation', { url, errorPath }))).toContain('User completed');
      expect(asked).toHaveLength(errorPath ? 2 : 1);
      expect(asked.at(-1)).toMatchObject({ mode: 'url', url });
    });

    it('runs its task, with a question on the way', async () => {
      const result = await call('simulate-research-query', { topic: 'python', ambiguous: true });
      expect(textOf(result)).toContain('Research Report: python (snake)');
      expect(result._meta).not.toHaveProperty(['io.modelcontextprotocol/related-task']);
    });
  });
});
