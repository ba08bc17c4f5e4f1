import { randomBytes, randomUUID } from 'node:crypto';
import { META } from '@sluice/protocol';
import { type Agent, codeOf, type TestTenant, textOf, type Wire } from '@sluice/testing';
import { beforeAll, describe, expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';
import { ANSWERS, askedClient, CAPABILITIES } from './asked-client.ts';
import { AskingServer, type Era, ERAS, type Kind, QUESTIONS, SERVER_STATE } from './asking-server.ts';

const KINDS = Object.keys(QUESTIONS) as Kind[];

const stack = useSharedStack();
const servers = { new: new AskingServer(), old: new AskingServer() };
let tenant: TestTenant;
let agent: Agent;

// Each server is registered twice: under its era with sampling and roots on, and as `plain-` with the defaults.
beforeAll(async () => {
  tenant = await stack.tenant();
  agent = await tenant.agent();
  await Promise.all(
    ERAS.map(async (era) => {
      const { url } = stack.own(await servers[era].start(era));
      await Promise.all([
        tenant.addServer(era, { url, sampling: true, roots: true }),
        tenant.addServer(`plain-${era}`, { url }),
      ]);
    }),
  );
});

const connect = async (...args: Parameters<typeof askedClient>) => stack.own(await askedClient(...args));
const answerIn = (result: Wire) => JSON.parse(result.content.at(-1).text);

describe.each(ERAS)('a question from a server that is %s', (serverEra) => {
  const server = servers[serverEra];
  const tool = `${serverEra}__ask`;

  describe.each(ERAS)('to a client that is %s', (clientEra) => {
    describe.each(['directly', 'through execute_tool'])('called %s', (via) => {
      it.each(KINDS)('is answered, and the tool runs once: %s', async (kind) => {
        const client = await connect(clientEra, agent);
        const args = { kind, tag: randomUUID() };
        const result = await (via === 'directly'
          ? client.call(tool, args)
          : client.call('execute_tool', { name: tool, arguments: args }));

        expect(result.isError, textOf(result)).toBeFalsy();
        expect(answerIn(result)).toEqual(ANSWERS[kind]);
        expect(client.asked).toMatchObject([QUESTIONS[kind]]);
        expect(server.stepsOf(args.tag)).toEqual(['began', 'finished']);
      });
    });

    it.each(['sampling', 'roots'])('is not put unless an administrator has turned it on: %s', async (kind) => {
      const client = await connect(clientEra, agent);
      const tag = randomUUID();
      const result = await client.call(`plain-${tool}`, { kind, tag });

      expect(result.isError).toBe(true);
      expect(client.asked).toEqual([]);
      expect(server.stepsOf(tag)).toEqual(['began']);
      expect(answerIn(await client.call(`plain-${tool}`, { kind: 'form', tag }))).toEqual(ANSWERS.form);
    });

    it('is not continued once the grant is revoked', async () => {
      const revoked = await tenant.agent();
      const answer = () => tenant.operator.put(`roles/${revoked.principal}`, { grants: [] }).then(() => ANSWERS.form);
      const client = await connect(clientEra, revoked, { answer });
      const tag = randomUUID();

      expect(codeOf(await client.call(tool, { kind: 'form', tag }))).toBe('tool.unknown');
      expect(server.stepsOf(tag)).toEqual(['began']);
    });
  });

  describe('has a state that', () => {
    it("hides the server's own, and works once", async () => {
      const { tag, requestState, resume } = await begin(serverEra);
      expect(Buffer.from(requestState, 'base64url').toString()).not.toContain(SERVER_STATE);

      const replies = await Promise.all([resume(), resume()]);
      expect(replies.filter(({ result }) => result).map(({ result }) => answerIn(result))).toEqual([ANSWERS.form]);
      expectInvalid(replies.find(({ error }) => error));
      expectInvalid(await resume());
      expect(server.stepsOf(tag)).toEqual(['began', 'finished']);
    });

    it('is refused if altered, from another principal or for other arguments, and is not spent by that', async () => {
      const { tag, requestState, resume } = await begin(serverEra);
      const altered = Buffer.from(requestState, 'base64url');
      altered[altered.length >> 1]! ^= 1;

      expectInvalid(await resume({ requestState: altered.toString('base64url') }));
      expectInvalid(await resume({ requestState: `${requestState}!` }));
      expectInvalid(await resume({}, await tenant.agent()));
      expectInvalid(await resume({ arguments: { kind: 'url', tag } }));
      expectInvalid(await resume({ name: `plain-${tool}` }));
      expect(server.stepsOf(tag)).toEqual(['began']);
      expect(answerIn((await resume()).result)).toEqual(ANSWERS.form);
    });
  });
});

describe("an old client's large answer", () => {
  let replicaUrl: string;
  beforeAll(async () => void (replicaUrl = (await stack.replica(['--only', 'gateway'])).url));

  it.each(ERAS)('reaches the call from another replica, for a server that is %s', async (era) => {
    const large = { ...ANSWERS.sampling, content: { type: 'text', text: randomBytes(100_000).toString('hex') } };
    let diverted = 0;
    const unbounded = await tenant.agent({ grants: [{ tools: ['*'] }], limits: { maxResultTokens: 1e6 } });
    const client = await connect('old', unbounded, {
      answer: () => large,
      fetch: (url, init) => {
        if (typeof init?.body !== 'string' || !('result' in JSON.parse(init.body))) return fetch(url, init);
        diverted++;
        return fetch(`${replicaUrl}/mcp/${tenant.name}`, init);
      },
    });

    expect(answerIn(await client.call(`${era}__ask`, { kind: 'sampling', tag: randomUUID() }))).toEqual(large);
    expect(diverted).toBe(1);
  });
});

/** Makes a call by hand, as far as its question. `resume` brings the answer, with whatever is to differ. */
async function begin(era: Era) {
  const tag = randomUUID();
  const call = {
    name: `${era}__ask`,
    arguments: { kind: 'form', tag },
    _meta: { [META.clientCapabilities]: CAPABILITIES },
  };
  const { result } = (await agent.request('tools/call', call)).body;
  expect(result).toMatchObject({ resultType: 'input_required' });

  const requestState: string = result.requestState;
  const inputResponses = { [Object.keys(result.inputRequests)[0]!]: ANSWERS.form };
  const resume = async (changes: object = {}, sender = agent): Promise<Wire> =>
    (await sender.request('tools/call', { ...call, inputResponses, requestState, ...changes })).body;
  return { tag, requestState, resume };
}

function expectInvalid(reply: Wire): void {
  expect(reply).toMatchObject({ error: { code: -32602, data: { code: 'state.invalid' } } });
}
