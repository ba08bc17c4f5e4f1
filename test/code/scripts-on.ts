/** Makes a tenant with a server `up`, and an agent who may run scripts. */
export function scriptsOn(stack) {
  return async (options = {}, role = {}) => {
    const { tenant, upstream } = await stack.tenantWithServer(options);
    const agent = await tenant.agent({ grants: [{ tools: ['*'] }], codeMode: true, ...role });
    return { tenant, upstream, agent, run: (code) => agent.call('run_code', { code }) };
  };
}
