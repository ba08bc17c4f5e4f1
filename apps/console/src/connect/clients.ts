export const KEY_PLACEHOLDER = 'YOUR_KEY';

interface Client {
  readonly label: string;
  readonly where: string;
  readonly snippet: (url: string, bearer: string) => string;
}

const json = (value: object) => JSON.stringify(value, undefined, 2);
const quoted = (text: string) => `'${text.replaceAll("'", String.raw`'\''`)}'`;

export const CLIENTS: Readonly<Record<string, Client>> = {
  'claude-code': {
    label: 'Claude Code',
    where: 'Run this in a terminal.',
    snippet: (url, bearer) =>
      `claude mcp add --transport http sluice ${quoted(url)} --header ${quoted(`Authorization: ${bearer}`)}`,
  },
  'claude-desktop': {
    label: 'Claude Desktop',
    where:
      'Add this to claude_desktop_config.json (Settings, Developer, Edit Config), and restart. That file takes only commands, so mcp-remote carries the connection.',
    // The value goes by way of a variable, since spaces in arguments are not escaped on Windows.
    snippet: (url, bearer) =>
      json({
        mcpServers: {
          sluice: {
            command: 'npx',
            args: [
              '-y',
              'mcp-remote',
              url,
              ...(url.startsWith('http:') ? ['--allow-http'] : []),
              '--header',
              'Authorization:${SLUICE_AUTH}',
            ],
            env: { SLUICE_AUTH: bearer },
          },
        },
      }),
  },
  stdio: {
    label: 'sluice connect',
    where:
      'For Claude Desktop or any other client that only runs commands, on a machine that has Sluice installed. Without SLUICE_KEY, it signs you in with your browser.',
    snippet: (url, bearer) =>
      json({
        mcpServers: {
          sluice: { command: 'sluice', args: ['connect', url], env: { SLUICE_KEY: bearer.replace('Bearer ', '') } },
        },
      }),
  },
  cursor: {
    label: 'Cursor',
    where: 'Add this to ~/.cursor/mcp.json.',
    snippet: (url, bearer) => json({ mcpServers: { sluice: { url, headers: { Authorization: bearer } } } }),
  },
  vscode: {
    label: 'VS Code',
    where:
      'Run "MCP: Open User Configuration", and add this to mcp.json. VS Code asks for the key, and stores it safely.',
    snippet: (url) =>
      json({
        inputs: [{ type: 'promptString', id: 'sluice-key', description: 'Your Sluice key', password: true }],
        servers: { sluice: { type: 'http', url, headers: { Authorization: 'Bearer ${input:sluice-key}' } } },
      }),
  },
  codex: {
    label: 'Codex',
    where: 'Add this to ~/.codex/config.toml.',
    snippet: (url, bearer) =>
      `[mcp_servers.sluice]\nurl = ${JSON.stringify(url)}\nhttp_headers = { Authorization = ${JSON.stringify(bearer)} }`,
  },
  curl: {
    label: 'curl',
    where: 'This calls one of Sluice’s own tools, and needs no client.',
    snippet: (url, bearer) =>
      [
        `curl -s ${quoted(url)} -H 'Content-Type: application/json'`,
        `-H ${quoted(`Authorization: ${bearer}`)}`,
        `-d '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"sluice_list_servers"}}'`,
      ].join(' \\\n  '),
  },
};
