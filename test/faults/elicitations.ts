import { randomUUID } from 'node:crypto';
import { type Agent, type Stack, textOf } from '@sluice/testing';
import { onTestFinished } from 'vitest';
import { ANSWERS, askedClient } from '../protocol/asked-client.ts';
import { AskingServer, type Era, ERAS } from '../protocol/asking-server.ts';

export type Elicitations = Awaited<ReturnType<typeof startElicitations>>;

/** A tenant with a server of each era that asks its caller a question. */
export async function startElicitations(stack: Stack) {
  const tenant = await stack.tenant('initech');
  const servers = { new: new AskingServer(), old: new AskingServer() };
  for (const era of ERAS) await tenant.addServer(era, { url: stack.own(await servers[era].start(era)).url });

  /** Calls at `first`, and sends all that follows the question to `second`. */
  async function run(serverEra: Era, clientEra: Era, first: Agent, second: Agent) {
    let { url } = first;
    const client = await askedClient(clientEra, first, {
      fetch: (_, init) => fetch(url, init),
      answer() {
        ({ url } = second);
        return ANSWERS.form;
      },
    });
    onTestFinished(client.stop);
    const tag = randomUUID();
    const result = await client.call(`${serverEra}__ask`, { kind: 'form', tag });
    return { answer: JSON.parse(textOf(result)), steps: servers[serverEra].stepsOf(tag) };
  }

  return { agent: await tenant.agent(), run };
}
