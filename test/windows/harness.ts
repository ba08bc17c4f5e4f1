import { Agent } from '@sluice/testing';

export const idOf = (path) => path.split('/')[1];

/** A harness's side of windows, with one bearer value. A window is known by its path. */
export function harnessOf(tenant, agent) {
  const rest = tenant.admin.as(agent.key);
  return {
    rest,
    agent,
    async open(spec = {}, parent = undefined) {
      const terms = { stage: 'request', maxTokens: 8000, maxRetrievals: 5, parent: parent && idOf(parent), ...spec };
      return `windows/${(await rest.post('windows', terms)).id}`;
    },
    admit: (at, tokens) => rest.post(`${at}/admissions`, { candidates: [{ label: 'document', tokens }] }),
    bind: async (at) => harnessOf(tenant, new Agent(agent.url, (await rest.post(`${at}/keys`)).secret)),
    callIn: async (at, name = 'up__echo', args = {}) =>
      (await agent.request('tools/call', { name, arguments: args, _meta: { 'sluice/window': idOf(at) } })).body.result,
  };
}
