const URL = 'https://wiki.example/mcp';
const COMMAND = { command: 'npx', args: ['-y', 'notes-mcp@1.2.3'] };
const bearer = (token: string) => ({ Authorization: `Bearer ${token}` });
const json = (document: object) => JSON.stringify(document, null, 2);

export const VALUES = { TOKEN: 'hush-1', KEY: 'hush-2', 'team-wiki.token': 'hush-1', 'notes.NOTES_KEY': 'hush-2' };
export const WIKI = { name: 'team-wiki', url: URL, headers: bearer('hush-1') };
export const NOTES = { name: 'notes', ...COMMAND, env: { NOTES_KEY: 'hush-2' } };

const notes = (key: string) => ({ ...COMMAND, env: { NOTES_KEY: key } });
const vsCode = {
  inputs: [{ type: 'promptString', id: 'TOKEN', description: 'Wiki token', password: true }],
  servers: {
    'Team Wiki': { type: 'http', url: URL, headers: bearer('${input:TOKEN}') },
    notes: { type: 'stdio', ...notes('${env:KEY}') },
  },
};

/** Each client's way to say the same two servers, unless a third item lists fewer. */
export const SAMPLES: [string, string, object[]?][] = [
  [
    'Claude Desktop',
    json({
      mcpServers: {
        'Team Wiki': {
          command: 'npx',
          args: ['-y', 'mcp-remote@latest', URL, '--header', 'Authorization:${AUTH}'],
          env: { AUTH: 'Bearer hush-1' },
        },
        notes: notes('hush-2'),
      },
    }),
  ],
  [
    'Claude Desktop on Windows',
    json({
      mcpServers: {
        'Team Wiki': {
          command: 'C:\\Program Files\\nodejs\\npx.cmd',
          args: ['mcp-remote', '--header', 'Authorization: Bearer hush-1', URL],
        },
        notes: { ...notes('%KEY%'), command: 'cmd', args: ['/c', 'npx', ...COMMAND.args] },
      },
    }),
  ],
  [
    'Claude Code',
    json({
      numStartups: 3,
      mcpServers: {
        team_wiki: { type: 'http', url: '${BASE:-https://wiki.example}/mcp', headers: bearer('${TOKEN}') },
      },
      projects: {
        '/a': { mcpServers: { notes: notes('${KEY}'), old: COMMAND }, disabledMcpServers: ['old'] },
        '/b': { mcpServers: { notes: notes('${KEY}') } },
      },
    }),
  ],
  [
    'Cursor',
    json({
      mcpServers: {
        'TEAM-WIKI': { type: 'streamableHttp', url: URL, headers: { ...bearer('${env:TOKEN}'), Accept: '*/*' } },
        Notes: { command: 'npx -y notes-mcp@1.2.3', env: { NOTES_KEY: '${env:KEY}' } },
      },
    }),
  ],
  ['VS Code', json(vsCode)],
  ['VS Code settings', json({ 'editor.tabSize': 2, mcp: vsCode })],
  ['VS Code workspace', json({ folders: [], settings: { mcp: vsCode } })],
  [
    'Windsurf',
    json({
      mcpServers: {
        'team wiki': { serverUrl: URL, headers: bearer('${env:TOKEN}') },
        notes: notes('hush-2'),
        old: { ...COMMAND, disabled: true },
      },
    }),
  ],
  [
    'Gemini CLI',
    json({
      mcp: { excluded: ['old'] },
      mcpServers: { 'team.wiki': { httpUrl: URL, headers: bearer('$TOKEN') }, notes: notes('$KEY'), old: COMMAND },
    }),
  ],
  [
    'OpenCode',
    json({
      mcp: {
        'team-wiki': { type: 'remote', url: URL, headers: bearer('{env:TOKEN}') },
        notes: { type: 'local', command: ['npx', ...COMMAND.args], environment: { NOTES_KEY: '{env:KEY}' } },
        old: { enabled: false },
      },
    }),
  ],
  [
    'Codex',
    `model = "any"
[mcp_servers."Team Wiki"]
url = "${URL}"
bearer_token_env_var = "TOKEN"

[mcp_servers.notes]
command = "npx"
args = [
  "-y",
  "notes-mcp@1.2.3"
]
[mcp_servers.notes.env]
NOTES_KEY = "hush-2"`,
  ],
  [
    'a server.json with a remote',
    json({
      name: 'example.wiki/team-wiki',
      remotes: [
        { type: 'sse', url: 'https://wiki.example/sse' },
        {
          type: 'streamable-http',
          url: 'https://{host}/mcp',
          variables: { host: { default: 'wiki.example' } },
          headers: [{ name: 'Authorization', value: 'Bearer {TOKEN}' }, { name: 'X-Optional' }],
        },
      ],
    }),
    [WIKI],
  ],
  [
    'a server.json with a package',
    json({
      name: 'example.notes/notes',
      packages: [
        {
          registryType: 'npm',
          identifier: 'notes-mcp',
          version: '1.2.3',
          transport: { type: 'stdio' },
          environmentVariables: [{ name: 'NOTES_KEY', value: '{KEY}' }],
        },
      ],
    }),
    [NOTES],
  ],
  ['a snippet', json({ 'team-wiki': { url: URL, headers: bearer('<token>') }, notes: notes('your-key-here') })],
  ['a snippet without braces', `"notes": ${json(notes('YOUR_API_KEY'))},`, [NOTES]],
  ["one server's fields", json(notes('hush-2')), [{ ...NOTES, name: 'notes-mcp' }]],
];
