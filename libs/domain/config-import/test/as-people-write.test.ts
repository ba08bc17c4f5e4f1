import { describe, expect, it } from 'vitest';
import { cleanYaml, complete, essentialsOf, readClientConfig } from '../src/index.ts';

const url = 'https://wiki.example/mcp';
const withHeader = (Authorization: string) =>
  readClientConfig(JSON.stringify({ mcpServers: { wiki: { url, headers: { Authorization } } } })).candidates[0];

describe('a placeholder', () => {
  it.each([
    ['{{API_TOKEN}}', 'API_TOKEN'],
    ['{{ api-token }}', 'api-token'],
    ['{{env.API_TOKEN}}', 'API_TOKEN'],
    ['${{ secrets.API_TOKEN }}', 'API_TOKEN'],
    ['$env:API_TOKEN', 'API_TOKEN'],
    ['{{YOUR_TOKEN}}', 'wiki.YOUR_TOKEN'],
    ['[YOUR_TOKEN]', 'wiki.YOUR_TOKEN'],
    ['{API_TOKEN}', 'wiki.API_TOKEN'],
    ['<<token>>', 'wiki.token'],
    ['API_TOKEN_HERE', 'wiki.API_TOKEN_HERE'],
    ['REPLACE_ME', 'wiki.REPLACE_ME'],
  ])('written as %s is asked for, and replaced whole', (written, name) => {
    const server = withHeader(`Bearer ${written}`);
    expect(complete(server, {})).toMatchObject({ missing: [name] });
    expect(complete(server, { [name]: 'k' })).toMatchObject({ spec: { headers: { Authorization: 'Bearer k' } } });
  });

  it.each(['{{.Names}}', '{"a":{"b":1}}', 'p{A1}[B2]', '[::1]'])('is not seen in %s', (Authorization) => {
    expect(complete(withHeader(Authorization), {})).toMatchObject({ spec: { headers: { Authorization } } });
  });
});

it("imports Zed's context_servers, in each form that Zed has had", () => {
  const launch = { args: ['-y', 'notes@1'], env: { KEY: 'k' } };
  const file = JSON.stringify({
    theme: 'One Dark',
    context_servers: {
      flat: { source: 'custom', command: 'npx', ...launch },
      nested: { command: { path: 'npx', ...launch }, settings: {} },
      remote: { url, headers: { 'X-Key': 'k' } },
      off: { enabled: false, settings: {} },
      extension: { source: 'extension', settings: { token: 'k' } },
    },
  });
  for (const text of [file, essentialsOf(file)]) {
    expect(readClientConfig(text)).toMatchObject({
      candidates: [
        { name: 'flat', launch: { command: 'npx', ...launch } },
        { name: 'nested', launch: { command: 'npx', ...launch } },
        { name: 'remote', launch: { url, headers: { 'X-Key': 'k' } } },
      ],
      skipped: [{ cause: 'disabled' }, { cause: 'invalid', reason: expect.stringContaining('extension') }],
    });
  }
});

it.each([
  `{"mcpServers":\u00A0{"wiki":\u202F{"url": "${url}", "description": "a\u00A0b"}}}`,
  `\`\`\`sh\nnpm install\n\`\`\`\n~~~json title="mcp.json"\n{"wiki": {"url": "${url}", "description": "a\u00A0b"}}\n~~~`,
  `{"amp.mcpServers": {"wiki": {"url": "${url}", "description": "a\u00A0b"}}}`,
])('imports %j', (file) => {
  expect(readClientConfig(file).candidates).toMatchObject([{ launch: { url }, description: 'a\u00A0b' }]);
});

it.each([
  [`[mcp_servers.wiki]\nurl =\u00A0"${url}"`, 'no-break'],
  [`[mcp_servers.wiki]\nurl = “${url}”`, 'straight quotes'],
  [`{"wiki":\n\u200B{"url": "${url}"}}`, 'invisible'],
])('names the cause in %j', (file, cause) => {
  expect(() => readClientConfig(file)).toThrow(new RegExp(`^Line 2 .*${cause}`));
});

it("leaves a configuration's own fences and no-break spaces alone", () => {
  const file = 'roles:\n  a:\n    description: |\n      \u00A0Note:\u00A0this\n      ```json\n      {}\n      ```\n';
  expect(cleanYaml(file)).toBe(file);
});
