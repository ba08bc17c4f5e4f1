import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { Hop, sourceOfHop } from '../src/hop.ts';

const SECRET = 'the-secret';

async function listen(serve) {
  const server = createServer(serve).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return server.address().port;
}

/** Returns a request to a server that forwards to `serve`, and the end of that forwarding. */
async function through(serve, options = {}, forwarding = {}) {
  const hop = new Hop({ port: await listen(serve), secret: SECRET });
  let settle;
  const forwarded = new Promise((resolve) => (settle = resolve));
  const port = await listen((incoming, response) =>
    settle(hop.forward(incoming, response, { requestId: 'id', sourceIp: '203.0.113.9', ...forwarding })),
  );
  return { outgoing: request({ host: '127.0.0.1', port, agent: false, ...options }).on('error', () => {}), forwarded };
}

it("keeps the client's host and every cookie, and believes no address that the client wrote", async () => {
  const { outgoing } = await through(
    ({ headers }, response) =>
      response.setHeader('set-cookie', ['a=1', 'b=2']).end(`${headers.host} ${sourceOfHop(headers, SECRET)}`),
    { headers: { host: 'sluice.test', 'sluice-hop-source': '192.0.2.1', 'sluice-hop-secret': 'guess' } },
  );
  const [answer] = await once(outgoing.end(), 'response');

  expect(answer.headers['set-cookie']).toEqual(['a=1', 'b=2']);
  expect(await text(answer)).toBe('sluice.test 203.0.113.9');
});

it('knows no source without the secret', () => {
  for (const shown of [undefined, '', 'the-secreT'])
    expect(sourceOfHop({ 'sluice-hop-secret': shown, 'sluice-hop-source': '192.0.2.1' }, SECRET)).toBeUndefined();
});

it('passes on a refusal that comes before the body', async () => {
  const { outgoing } = await through((_, response) => response.writeHead(401).end(), {
    method: 'POST',
    headers: { 'content-length': 100 },
  });
  outgoing.flushHeaders();

  expect((await once(outgoing, 'response'))[0].statusCode).toBe(401);
});

it('lets the client know that an answer was cut short', async () => {
  const { outgoing } = await through((_, response) => response.write('half', () => response.destroy()));
  const [answer] = await once(outgoing.end(), 'response');

  await expect(text(answer)).rejects.toMatchObject({ code: 'ECONNRESET' });
});

it('cuts off a client that stops reading, on both sides', async () => {
  let closed!: Promise<unknown>;
  const serve = (_, response) => {
    closed = once(response, 'close');
    response.end(Buffer.alloc(32 * 2 ** 20));
  };
  const { outgoing, forwarded } = await through(serve, {}, { stalledReaderMs: 50 });
  const [answer] = await once(outgoing.end(), 'response');
  await forwarded;
  await closed;

  await expect(text(answer)).rejects.toMatchObject({ code: 'ECONNRESET' });
});
