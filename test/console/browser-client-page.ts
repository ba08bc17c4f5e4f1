import { Client, StreamableHTTPClientTransport, UnauthorizedError } from '@modelcontextprotocol/client';

// This is the script of a chat page that is its own MCP client. It keeps what it learns across the sign-in's redirects.
const query = new URLSearchParams(location.search);
const authProvider = {
  redirectUrl: `${location.origin}/`,
  clientMetadata: {
    client_name: 'Web Chat',
    redirect_uris: [`${location.origin}/`],
    token_endpoint_auth_method: 'none',
  },
  redirectToAuthorization: (url) => location.assign(url),
};
for (const name of ['ClientInformation', 'Tokens', 'CodeVerifier', 'DiscoveryState']) {
  authProvider[`save${name}`] = (value) => sessionStorage.setItem(name, JSON.stringify(value));
  authProvider[name[0].toLowerCase() + name.slice(1)] = () => JSON.parse(sessionStorage.getItem(name)) ?? undefined;
}

async function call(mode) {
  const transport = new StreamableHTTPClientTransport(new URL(document.body.dataset.url), { authProvider });
  if (query.has('code') && !authProvider.tokens()) await transport.finishAuth(query);
  const client = new Client({ name: 'web-chat', version: '1' }, { versionNegotiation: { mode } });
  await client.connect(transport);
  await client.listTools();
  const { content } = await client.callTool({ name: 'up__read_page', arguments: { region: mode } });
  return content[0].text;
}

try {
  document.body.textContent = `Answered: ${await call('legacy')} ${await call('auto')}`;
} catch (error) {
  if (!(error instanceof UnauthorizedError)) document.body.textContent = `Failed: ${error.message}`;
}
