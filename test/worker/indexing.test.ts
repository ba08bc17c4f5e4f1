import { fileURLToPath } from 'node:url';
import { parseJson } from '@sluice/protocol';
import { BACKENDS, codeOf, ERAS, tool, until, nodeCommand } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { useStackOn } from '../use-stack.ts';

const GROWING = nodeCommand(fileURLToPath(new URL('fixtures/growing-server.mjs', import.meta.url)));
const LIST_CHANGED = 'notifications/tools/list_changed';

const tools = (...names) => names.map((name) => tool(name));
const page = (names, nextCursor) => ({ result: { tools: tools(...names), nextCursor } });
const expectList = (agent, ...names) =>
  until(
    `the list ${names.join()}`,
    async () => (await agent.names()).join() === names.map((name) => `up__${name}`).join(),
  );

describe.each(BACKENDS)('on %s', (backend) => {
  const stack = useStackOn(backend);
  // A server's era has no bearing on the queue, so the second backend needn't meet them all.
  const eras = backend === 'postgres' ? ERAS : ERAS.slice(0, 1);

  /** Registers a server after `arrange` has scripted it. It announces nothing, so only what a test does has it listed. */
  async function quietServer(arrange, options) {
    const [tenant, upstream] = await Promise.all([stack.tenant(), stack.upstream(options)]);
    upstream.announces = false;
    arrange?.(upstream);
    const [server, agent] = await Promise.all([tenant.addServer('up', { url: upstream.url }), tenant.agent()]);
    return { tenant, upstream, server, agent };
  }

  /** Waits out the listing that follows the opening of a watch, which would find a change that nobody announced. */
  async function watchedServer(options) {
    const made = await stack.tenantWithServer(options);
    await until('the watch', () => made.upstream.listeners.size > 0 && made.upstream.count('tools/list') >= 2);
    return made;
  }

  describe.concurrent('paging', () => {
    it.each(eras)('follows every page of a %s server', async (era) => {
      const { agent } = await quietServer((upstream) => (upstream.pageSize = 2), { era, tools: tools(...'edcba') });
      await expectList(agent, ...'abcde');
    });

    it.each([
      ['an empty page', { first: page([], '1'), 1: page(['a', 'b']) }],
      ['an empty cursor', { first: page(['a'], ''), '': page(['b']) }],
      ['a null cursor', { first: page(['a', 'b'], null) }],
      ['an empty cursor that means the end', { first: page(['a', 'b'], ''), '': page(['a', 'b'], '') }],
      ['the same after several pages', { first: page(['a'], '1'), 1: page(['b'], ''), '': page(['a'], '1') }],
    ])('copes with %s', async (_, pages) => {
      const { server } = await quietServer(
        ({ scripts }) => (scripts['tools/list'] = ({ params }) => pages[params.cursor ?? 'first']),
      );
      expect(server).toMatchObject({ status: 'ready', toolCount: 2, warnings: [] });
    });

    it.each([
      ['fails half way', { error: { code: -32603, message: 'Try later.' } }],
      ['has no tools array', { result: {} }],
    ])('deletes nothing when a list %s', async (_, second) => {
      const { tenant, upstream, agent } = await quietServer(undefined, { tools: tools('a', 'b') });
      upstream.scripts['tools/list'] = ({ params }) => (params.cursor ? second : page(['a'], '1'));
      await tenant.admin.post('servers/up/reindex');

      expect(await tenant.serverWhen('up', ({ error }) => error)).toMatchObject({
        status: 'unreachable',
        toolCount: 2,
      });
      expect(await agent.names()).toEqual(['up__a', 'up__b']);
      expect(codeOf(await agent.call('up__b'))).toBeUndefined();
    });
  });

  describe.concurrent('a change', () => {
    it.each(eras)('is indexed when a %s server announces it', async (era) => {
      const { upstream, agent } = await watchedServer({ era });
      upstream.publish(tools('a', 'b'));
      await expectList(agent, 'a', 'b');
    });

    it('is indexed when a stdio server announces it, and 2^53 + 1 crosses its pipes', async () => {
      const tenant = await stack.tenant();
      const [, agent] = await Promise.all([tenant.addServer('up', GROWING), tenant.agent()]);
      const exact = '{"order":9007199254740993}';

      expect((await agent.request('tools/call', { name: 'up__grow', arguments: parseJson(exact) })).text).toContain(
        exact,
      );
      await expectList(agent, 'grow', 'grown_1');
      await agent.call('up__grow');
      await expectList(agent, 'grow', 'grown_1', 'grown_2');
    });

    it.each(eras)('is indexed when a %s server announces it during re-indexing', async (era) => {
      const { upstream, agent } = await watchedServer({ era });
      const before = upstream.count('tools/list');
      const release = upstream.hold('tools/list');
      upstream.publish(tools('first'));
      await until('the listing', () => upstream.count('tools/list') > before);

      upstream.publish(tools('second'));
      release();
      await expectList(agent, 'second');
    });

    it('announced in a burst costs a few listings and makes one record', async () => {
      const { tenant, upstream, agent } = await watchedServer();
      for (let count = 0; count < 200; count++) upstream.publish(tools('a'));
      await expectList(agent, 'a');

      await tenant.recordOf(await agent.call('up__a'));
      expect(upstream.count('tools/list')).toBeLessThan(10);
      expect(await tenant.records('kind=server.indexed')).toMatchObject([
        { detail: { added: 1 } },
        { detail: { added: 1, removed: 1 } },
      ]);
    });

    it('is indexed when the stream that would have announced it comes back', async () => {
      const { upstream, agent } = await watchedServer();
      for (const listener of upstream.listeners) listener.destroy();
      upstream.tools = tools('a');
      await expectList(agent, 'a');
    });

    it('is indexed when ttlMs runs out', async () => {
      const { upstream, agent } = await quietServer(
        (server) => (server.scripts['tools/list'] = () => ({ result: { tools: server.tools, ttlMs: 1000 } })),
      );
      upstream.tools = tools('a');
      await expectList(agent, 'a');
    });

    it('is indexed on demand, and the old definition is kept', async () => {
      const { tenant, upstream, agent } = await quietServer();
      upstream.tools = [tool('echo', { description: 'New.' })];
      await tenant.admin.post('servers/up/reindex');

      await until('the text', async () => (await agent.list())[0].description === 'New.');
      expect(await tenant.admin.all('definitions?status=superseded')).toHaveLength(1);
    });
  });

  describe.concurrent('health', () => {
    it.each(eras)('follows a %s server down and up again', async (era) => {
      const { tenant, upstream, agent } = await watchedServer({ era });
      await upstream.stop();
      await tenant.serverWhen('up', ({ status }) => status === 'unreachable');

      await upstream.start();
      expect(await tenant.serverWhen('up', ({ status }) => status === 'ready')).not.toHaveProperty('error');
      const result = await agent.call('up__echo');
      expect(await tenant.recordOf(result)).toMatchObject({ outcome: 'ok' });
      const kinds = (await tenant.records('kind=server.*')).map(({ kind }) => kind);
      expect(kinds).toEqual(['server.indexed', 'server.down', 'server.up']);
    });

    it('tells a refused credential from an outage, without repeating it', async () => {
      const [tenant, upstream] = await Promise.all([stack.tenant(), stack.upstream()]);
      upstream.scripts['server/discover'] = (request) => {
        const token = request.headers.authorization;
        return token === 'Bearer right-token'
          ? upstream.usualReply(request)
          : void request.response.writeHead(401).end(token);
      };
      const server = await tenant.addServer('up', {
        url: upstream.url,
        headers: { authorization: 'Bearer wrong-token' },
      });
      expect(server.status).toBe('unauthorized');
      expect(server.error).not.toContain('wrong-token');

      await tenant.addServer('up', { url: upstream.url, headers: { authorization: 'Bearer right-token' } });
      await tenant.serverWhen('up', ({ status }) => status === 'ready');
    });

    it('marks a missing program as failed, and serves the rest', async () => {
      const { tenant, agent } = await quietServer();
      expect(await tenant.addServer('gone', { command: 'sluice-no-such-program' })).toMatchObject({
        status: 'unreachable',
      });
      await expectList(agent, 'echo');
    });

    it.each([
      ['legacy', 'modern'],
      ['modern', 'session'],
      ['session', 'modern'],
      ['legacy', 'session'],
    ])('follows a server that turns from %s to %s', async (from, to) => {
      const { upstream, agent } = await quietServer(undefined, { era: from });
      upstream.era = to;

      await until('a call to work', async () => !(await agent.call('up__echo')).isError);
      expect(upstream.calls).toHaveLength(1);
    });
  });

  describe.concurrent.each(['modern', 'legacy'])('a %s listener', (era) => {
    it('is notified only when its own list changes, and is hung up on when its key is revoked', async () => {
      const { tenant, upstream, agent } = await watchedServer();
      const narrow = await tenant.agent({ grants: [{ tools: ['up/echo'] }] });
      const [wideStream, narrowStream] = await Promise.all([agent.listen(era), narrow.listen(era)]);

      upstream.publish(tools('echo', 'other'));
      await until('the new tool', () => wideStream.count(LIST_CHANGED));
      await tenant.admin.put(`roles/${narrow.principal}`, {});
      await until('the lost grant', () => narrowStream.count(LIST_CHANGED));

      for (const { keyId } of [agent, narrow]) await tenant.admin.delete(`keys/${keyId}`);
      await Promise.all([wideStream.ended, narrowStream.ended]);
      expect([wideStream.count(LIST_CHANGED), narrowStream.count(LIST_CHANGED)]).toEqual([1, 1]);
    });
  });
});
