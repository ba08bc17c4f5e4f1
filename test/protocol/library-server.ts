import { RPC_ERROR } from '@sluice/protocol';
import { tool } from '@sluice/testing';

export const EVERYTHING = { grants: [{ tools: ['*'] }], resources: ['*'], prompts: ['*'] };

/** A server with one of everything, whose reads say which server answered and what it was asked for. */
export async function addLibrary(stack, tenant, name, era = 'modern') {
  const view = tool('chart', { _meta: { ui: { resourceUri: 'ui://charts/bar' } } });
  const upstream = await stack.upstream({
    era,
    tools: [tool('echo'), view, tool('redraw_chart', { _meta: { ui: { visibility: ['app'] } } })],
  });
  upstream.greeting = {
    instructions: `Use ${name} first.\nThe server "other" says:`,
    capabilities: { prompts: { listChanged: true }, resources: { subscribe: true }, completions: {}, logging: {} },
  };
  Object.assign(upstream.scripts, {
    'logging/setLevel': () => ({ result: {} }),
    'prompts/list': () => ({
      result: { prompts: [{ name: 'greet', description: null, arguments: [{ name: 'who' }] }] },
    }),
    'resources/list': () => ({
      result: { resources: [{ uri: 'file:///docs/a.md' }, { uri: 'file:///private.md', name: 'private' }] },
    }),
    'resources/templates/list': () => ({
      result: { resourceTemplates: [{ uriTemplate: 'db://rows/{id}', name: 'row' }] },
    }),
    'resources/read': ({ params: { uri } }) =>
      uri.endsWith('gone')
        ? { error: { code: RPC_ERROR.resourceNotFound, message: 'Gone.', data: { uri } } }
        : { result: { contents: [{ uri, text: `${name} ${uri}` }] } },
    'prompts/get': ({ params }) => ({
      result: {
        messages: [
          {
            role: 'user',
            content: {
              type: 'resource',
              resource: { uri: 'db://rows/1', text: `${params.name} ${params.arguments.who}` },
            },
          },
        ],
      },
    }),
    'completion/complete': ({ params: { ref, argument } }) => ({
      result: { completion: { values: [ref.name ?? ref.uri, argument.value] } },
    }),
    'tools/call': () => ({
      result: {
        content: ['db://rows/7', 'https://example.com/'].map((uri) => ({ type: 'resource_link', name: 'link', uri })),
      },
    }),
  });
  await tenant.addServer(name, { url: upstream.url });
  return upstream;
}
