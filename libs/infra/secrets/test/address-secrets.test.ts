import { describe, expect, it } from 'vitest';
import { credentialsAmong, maskArguments, maskUrl, unmaskUrl } from '../src/index.ts';

const KEY = 'a8F3kQ9zLm2XpB7wRt5Y';

describe('a URL', () => {
  it.each([
    ['https://x.example/mcp?api_key=hunter2&page=2', 'https://x.example/mcp?api_key=[secret]&page=2'],
    ['https://x.example/mcp?tavilyApiKey=tvly-dev', 'https://x.example/mcp?tavilyApiKey=[secret]'],
    ['https://x.example/mcp?k=s3cr3tv4lue', 'https://x.example/mcp?k=[secret]'],
    [`https://x.example/api/mcp/s/${KEY}==/mcp`, 'https://x.example/api/mcp/s/[secret]/mcp'],
    ['https://x.example/fc-0123456789abcdef0123/sse', 'https://x.example/[secret]/sse'],
    ['https://x.example/mcp/3f2b8c1e-9d4a-4e6b-8a7c-1b2c3d4e5f60', 'https://x.example/mcp/[secret]'],
    [`https://hooks.example/services/T0/B0/${KEY}`, 'https://hooks.example/services/T0/B0/[secret]'],
    [`https://x.example/mcp?config=${KEY}&token=${KEY}`, 'https://x.example/mcp?config=[secret]&token=[secret]'],
  ])('has its key masked: %s', (url, masked) => {
    expect(maskUrl(url)).toBe(masked);
    expect(unmaskUrl(masked, url)).toBe(url);
  });

  it.each([
    'https://api.githubcopilot.com/mcp/x/repos/readonly',
    'https://x.example/mcp?read_only=true&features=database,docs&api-version=2024-10-21',
    `https://${KEY}.lambda-url.example/mcp?project_id=${KEY}`,
    'https://auth.example:8443/v1/model-context-protocol/streamable-http',
  ])('stays as it is with none: %s', (url) => expect(maskUrl(url)).toBe(url));

  it('keeps its key through an edit, unless the key would show or leave its origin', () => {
    const stored = 'https://x.example/mcp?key=hunter2';

    expect(unmaskUrl('https://x.example/v2?a=b&key=[secret]', stored)).toBe('https://x.example/v2?a=b&key=hunter2');
    expect(unmaskUrl('https://x.example/mcp?page=[secret]', stored)).toBeUndefined();
    expect(unmaskUrl('https://y.example/mcp?key=[secret]', stored)).toBeUndefined();
    expect(unmaskUrl('https://x.example/mcp?key=[secret]', undefined)).toBeUndefined();
  });
});

describe('arguments', () => {
  it.each([
    [
      ['--password', 'two words', '--port', '5432'],
      ['--password', '[secret]', '--port', '5432'],
    ],
    [['--access-token=a&b'], ['--access-token=[secret]']],
    [['postgresql://app:p@ss@db:5432/shop'], ['postgresql://app:[secret]@db:5432/shop']],
    [['https://x.example/a8F3kQ9z-Lm2XpB7wRt5Y/sse'], ['https://x.example/[secret]/sse']],
    [['--url=redis://:hunter2@cache'], ['--url=redis://:[secret]@cache']],
    [
      ['--header', 'Authorization: Bearer abc'],
      ['--header', 'Authorization: Bearer [secret]'],
    ],
    [
      ['run', '-e', 'GITHUB_TOKEN=abc', '-e', 'HOST=x'],
      ['run', '-e', 'GITHUB_TOKEN=[secret]', '-e', 'HOST=x'],
    ],
    [['Server=db;Password=hunter2;User=app'], ['Server=db;Password=[secret];User=app']],
    [
      ['--config', '{"apiKey":"hunter2","n":1}'],
      ['--config', '{"apiKey":"[secret]","n":1}'],
    ],
    [
      ['--api-key', `-${KEY}`, '--token', '/Xy9abc/kk3', '--password', '$ecret1'],
      ['--api-key', '[secret]', '--token', '[secret]', '--password', '[secret]'],
    ],
    [['Server=db;Password=Xy9#k &m;User=app'], ['Server=db;Password=[secret];User=app']],
    [['{"password":"a b&c d"}'], ['{"password":"[secret]"}']],
    [['postgres://app:pa/ss1@db/shop'], ['postgres://app:[secret]@db/shop']],
    [[`ghp_${KEY}`], ['[secret]']],
  ])('have their passwords masked: %j', (args, masked) => expect(maskArguments(args)).toEqual(masked));

  it.each([
    [['-y', '@modelcontextprotocol/server-filesystem@2026.8.31', '/srv/docs']],
    [['--from', 'git+https://x.example/a/b@0123456789abcdef0123456789abcdef01234567', 'serve']],
    [[`ghcr.example/server@sha256:${'0a'.repeat(32)}`, '-e', 'GITHUB_TOKEN']],
    [['--token-file', 'token.txt', '--key', '/etc/keys/a.pem', '--max-tokens', '100000', '--no-auth', 'stdio']],
    [
      [
        '--project-id',
        '3f2b8c1e-9d4a-4e6b-8a7c-1b2c3d4e5f60',
        '--auth',
        '--verbose',
        'http://x.example:8080/@scope/name',
      ],
    ],
    [['--password', '{{password}}', '--header', 'Authorization:${AUTH}']],
  ])('stay as they are with none: %j', (args) => expect(maskArguments(args)).toEqual(args));
});

describe('stored headers and variables', () => {
  it.each([
    [{ Authorization: 'Bearer abcdef' }, 'abcdef'],
    [{ authorization: `Basic ${btoa('ada:hunter2')}` }, 'hunter2'],
    [{ Cookie: `theme=dark; sid=${KEY}` }, KEY],
    [{ 'X-Whatever': 'correct-horse-battery' }, 'correct-horse-battery'],
    [{ DATABASE_URL: 'postgres://app:hunter2@db/shop' }, 'hunter2'],
    [{ OPENAPI_MCP_HEADERS: '{"Authorization": "Bearer ntn_abc", "Notion-Version": "2022-06-28"}' }, 'ntn_abc'],
    [{ AWS_SECRET_ACCESS_KEY: '/Jalr1UtnF/K7MDENG/bPxR' }, '/Jalr1UtnF/K7MDENG/bPxR'],
  ])('hold a credential: %j', (values, credential) => expect(credentialsAmong(values)).toContain(credential));

  it('also hold settings, which are no credentials', () => {
    const settings = {
      NODE_ENV: 'development',
      'Notion-Version': '2022-06-28',
      SLACK_TEAM_ID: 'T0123456789ABCDEFG',
      JIRA_PROJECT_KEY: 'PLATFORM',
      JIRA_URL: 'https://acme.example/jira',
      GOOGLE_APPLICATION_CREDENTIALS: '/etc/keys/service.json',
      STAGE: 'production',
      PGDATABASE: 'analytics_2026',
      GITHUB_REPOSITORY: 'acme/website',
      WAREHOUSE: 'analytics_prod',
      'X-Prefer': 'application/json',
    };

    expect(credentialsAmong(settings)).toEqual([]);
  });
});

it.each(['A', '7', '/A', 'a-', 'a.'])('reads to the end of a variable that is a long run of %j', (piece) => {
  expect(credentialsAmong({ OTHER: piece.repeat(500_000) })).toEqual([]);
});
