import { LOGS_FILTER } from '@sluice/mcp-client';
import { type LogLevel, META, type RpcNotification } from '@sluice/protocol';
import { describe, expect, it } from 'vitest';
import { talker } from './talking-server.ts';
import { testBridge, untilEnded } from './test-bridge.ts';

type Talker = ReturnType<typeof talker>;

const log = (level: LogLevel) => ({ method: 'notifications/message', params: { level, data: level } });
const updated = (uri: string) => ({ method: 'notifications/resources/updated', params: { uri } });
const listen = (client: Talker, notifications: object) => client.open('subscriptions/listen', { notifications });

async function logsOf(client: Talker, logLevel?: LogLevel): Promise<unknown[]> {
  const heard: unknown[] = [];
  const onNotification = ({ params }: RpcNotification) => heard.push(params.data);
  await client.call('tell', { messages: [log('debug'), log('error')] }, { logLevel, onNotification });
  return heard;
}

describe('logs', () => {
  it('go to a call from the level that it asked for, which the server is told first', async () => {
    const ada = talker(await testBridge());
    expect(await logsOf(ada, 'error')).toEqual(['error']);
    expect(await logsOf(ada, 'debug')).toEqual(['debug', 'error']);
    expect(await logsOf(ada, 'error')).toEqual(['error']);
    expect(await logsOf(ada)).toEqual([]);
    expect(await ada.got('logging/setLevel')).toEqual([{ level: 'error' }, { level: 'debug' }]);
    expect((await ada.seen()).find(({ method }) => /^(logging|tools)/.test(String(method)))?.method).toBe(
      'logging/setLevel',
    );
  });

  it('that no call takes go to their holder’s stream, which keeps no process', async () => {
    const bridge = await testBridge({ idleMs: 100 });
    const clients = ['ada', 'bob', 'shared'].map((holder) => talker(bridge, { holder }));
    const streams = await Promise.all(clients.map((client) => listen(client, { [LOGS_FILTER]: true })));
    expect(bridge.logged).toEqual([]);

    await logsOf(clients[0]!);
    expect(await logsOf(clients[2]!, 'debug')).toEqual([]);
    await untilEnded(await clients[0]!.pid());
    expect(streams.map(({ heard }) => heard.slice(1).map(({ params }) => params.data))).toEqual([
      ['debug', 'error'],
      [],
      [],
    ]);
  });
});

describe('a listen', () => {
  it('hears of the lists that it asked for', async () => {
    const bridge = await testBridge();
    const stream = await listen(talker(bridge, { holder: null }), {
      promptsListChanged: true,
      resourcesListChanged: true,
    });
    const messages = ['tools', 'prompts', 'resources'].map((list) => ({
      method: `notifications/${list}/list_changed`,
    }));
    await talker(bridge).call('tell', { messages });
    await expect.poll(() => stream.heard.slice(1)).toMatchObject(messages.slice(1));
  });

  it('subscribes once for each resource, and holds the process until the last has left', async () => {
    const bridge = await testBridge({ idleMs: 100 });
    const ada = talker(bridge);
    const first = await listen(ada, { resourceSubscriptions: ['test://a', 'test://b', 'test://refused'] });
    const second = await listen(ada, { resourceSubscriptions: ['test://a'] });
    expect(first.heard[0]?.params.notifications).toEqual({ resourceSubscriptions: ['test://a', 'test://b'] });
    await untilEnded(await talker(bridge, { holder: 'bob' }).pid());
    expect(await ada.got('resources/subscribe')).toHaveLength(3);

    first.cancel();
    await expect.poll(() => ada.got('resources/unsubscribe')).toEqual([{ uri: 'test://b' }]);
    await ada.call('tell', { messages: [updated('test://b'), updated('test://a')] });
    await expect.poll(() => second.heard.slice(1)).toMatchObject([updated('test://a')]);
    const pid = await ada.pid();
    second.cancel();
    await untilEnded(pid);
  });

  it.each(['legacy', 'modern'])('ends when its %s process is lost', async (era) => {
    const ada = talker(await testBridge(), {}, era);
    const stream = await listen(ada, { resourceSubscriptions: ['test://a'] });
    await expect(ada.call('crash')).rejects.toThrow('exited');
    await expect(stream.outcome).rejects.toThrow('exited');
  });

  it('passes resources and tasks to a modern process', async () => {
    const ada = talker(await testBridge(), {}, 'modern');
    const notifications = { resourceSubscriptions: ['test://a'], taskIds: ['one'] };
    const stream = await listen(ada, notifications);
    const _meta = stream.heard[0]?.params._meta;
    expect(_meta).toEqual({ [META.subscriptionId]: expect.any(Number) });
    await expect
      .poll(() => stream.heard.map(({ params }) => params))
      .toEqual([
        { notifications, _meta },
        { taskId: 'one', _meta },
      ]);
    stream.cancel();
    await expect.poll(() => ada.got('notifications/cancelled')).toHaveLength(1);
  });
});
