import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as TransportV1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import {
  CreateMessageRequestSchema,
  ElicitRequestSchema,
  ListRootsRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import type { Agent, Wire } from '@sluice/testing';
import type { Era, Kind } from './asking-server.ts';

export const CAPABILITIES = { elicitation: { form: {}, url: {} }, sampling: {}, roots: {} };

export const ANSWERS: Record<Kind, object> = {
  form: { action: 'accept', content: { name: 'Ada' } },
  url: { action: 'accept' },
  sampling: { role: 'assistant', model: 'test', content: { type: 'text', text: 'Hello.' } },
  roots: { roots: [{ uri: 'file:///project', name: 'project' }] },
};

const INFO = { name: 'asked', version: '1.0.0' };

interface Options {
  answer?(kind: Kind): object | Promise<object>;
  readonly fetch?: typeof fetch;
}

/** The official client of an era, which can answer every kind of question, and keeps those that it was asked. */
export async function askedClient(era: Era, agent: Agent, options: Options = {}) {
  const asked: Wire[] = [];
  const handle = ({ method, params }: Wire): Wire => {
    asked.push({ method, params: params ?? {} });
    const kind: Kind = method === 'elicitation/create' ? (params.mode ?? 'form') : method.split('/')[0];
    return options.answer?.(kind) ?? ANSWERS[kind];
  };
  const url = new URL(agent.url);
  const transport = { requestInit: { headers: { authorization: `Bearer ${agent.key}` } }, fetch: options.fetch };

  let client: Wire;
  if (era === 'new') {
    client = new Client(INFO, { capabilities: CAPABILITIES, versionNegotiation: { mode: 'auto' } });
    for (const method of ['elicitation/create', 'sampling/createMessage', 'roots/list'])
      client.setRequestHandler(method, handle);
    await client.connect(new StreamableHTTPClientTransport(url, transport));
  } else {
    client = new ClientV1(INFO, { capabilities: CAPABILITIES });
    for (const schema of [ElicitRequestSchema, CreateMessageRequestSchema, ListRootsRequestSchema])
      client.setRequestHandler(schema, handle);
    await client.connect(new TransportV1(url, transport));
  }

  return {
    asked,
    call: (name: string, args: object): Promise<Wire> => client.callTool({ name, arguments: args }),
    stop: (): Promise<void> => client.close(),
  };
}
