import { Problem } from '@sluice/contracts';
import { decodeText } from '@sluice/protocol';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { complete, essentialsOf, openEnvelope, readClientConfig, showCandidate } from '../src/index.ts';
import { NOTES, SAMPLES, VALUES, WIKI } from './samples.ts';

const fileOf = (mcpServers: object) => JSON.stringify({ mcpServers });
const only = (fields: object) => readClientConfig(fileOf({ one: fields })).candidates[0]!;
const commented = (text: string) =>
  text.startsWith('model')
    ? `# Mine\n${text.replaceAll('\n', ' # note\n')}`
    : `// Mine\n${text.replace(/\n/g, ' /* a */ // b\n')}`;
const withCommas = (text: string) => text.replace(/([^,[{\s])(\n\s*[}\]](?!\w))/g, '$1,$2');
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

const SAVED: Record<string, (text: string) => string | Buffer> = {
  'as it is': (text) => text,
  'with comments': commented,
  'with trailing commas': withCommas,
  'with a byte-order mark': (text) => `\uFEFF${text}`,
  'with CRLF': (text) => text.replaceAll('\n', '\r\n'),
  'in UTF-16': (text) => utf16(`\uFEFF${text}`),
  'in big-endian UTF-16': (text) => utf16(`\uFEFF${text}`).swap16(),
  'in UTF-16 with no mark': utf16,
  'copied from a page': (text) => `Add this:\n\n\`\`\`json\n${text.replace(/^ +/gm, '\u00A0\u00A0')}\n\`\`\`\n`,
  'with all of it': (text) => utf16(`\uFEFF${commented(withCommas(text)).replaceAll('\n', '\r\n')}`),
  'cut down by the CLI': essentialsOf,
};

function serversIn(file: string): object[] {
  return readClientConfig(file).candidates.map((candidate) => {
    const completion = complete(candidate, VALUES);
    if (!('spec' in completion)) return completion;
    const { url, headers, command, args, env } = completion.spec;
    return { name: candidate.name, url, headers, command, args, env };
  });
}

describe('the same servers come from', () => {
  for (const [format, sample, expected = [WIKI, NOTES]] of SAMPLES) {
    it.each(Object.entries(SAVED))(`${format} %s`, (_, save) => {
      expect(serversIn(openEnvelope(decodeText(Buffer.from(save(sample)))).file)).toEqual(expected);
    });
  }
});

it.each([
  [' \n', 'import.empty', 'is empty'],
  ['[1]', 'import.empty', 'not an object'],
  ['{"mcpServers": {}}', 'import.empty', '"mcpServers" holds no servers'],
  ['{"mcpserver": {"a": {"url": "http://a.example"}}}', 'import.empty', 'Write "mcpServers"'],
  ['{"name": "app", "bugs": {"url": "http://a.example"}}', 'import.empty', 'has no servers'],
  [fileOf({ a: { command: 'x', disabled: true } }), 'import.empty', 'disabled'],
  [fileOf({ a: { type: 'ws', url: 'ws://a.example' } }), 'import.empty', 'transport "ws"'],
  [fileOf({ a: { command: 'x', args: 'hush' } }), 'import.empty', '"args" has the wrong type'],
  ['{"name": "a/b", "packages": [{"registryType": "mcpb"}]}', 'import.empty', 'no remote'],
  ['hush, this is prose', 'import.unreadable', 'neither JSON nor TOML'],
  ['{\n"a": "hush"\n"b": 1}', 'import.unreadable', 'Line 3 is not valid JSON: comma expected'],
  ['{"command": "C:\\Users\\hush"}', 'import.unreadable', 'backslash'],
  ['{“hush”: 1}', 'import.unreadable', 'straight double quotes'],
  ['[mcp_servers.a]\nurl = hush', 'import.unreadable', 'Line 2 is not valid TOML'],
  ['['.repeat(200_000), 'import.unreadable', 'too deeply'],
  [JSON.stringify({ servers: Array.from({ length: 501 }, () => ({})) }), 'limit.reached', '501 servers'],
])('refuses file %# with its cause, and quotes none of it', (file, code, cause) => {
  expect(() => readClientConfig(file)).toThrow(
    expect.objectContaining({ code, message: expect.stringContaining(cause) }),
  );
  expect(() => readClientConfig(file)).not.toThrow('hush');
});

it('gives names that collide the same suffixes in any order', () => {
  const entries = ['My Server', 'my_server', 'my-server', '笔记', 'x'.repeat(80), 'X'.repeat(80)].map((name) => [
    name,
    { command: name },
  ]);
  const [forward, backward] = [entries, entries.toReversed()].map((each) =>
    Object.fromEntries(readClientConfig(fileOf(Object.fromEntries(each))).candidates.map((c) => [c.source, c.name])),
  );
  expect(forward).toEqual(backward);
  expect(forward!['my-server']).toBe('my-server');
  expect(new Set(Object.values(forward!).filter((name) => /^[a-z][a-z\d-]{0,62}$/.test(name))).size).toBe(6);
});

it('fills a placeholder only from the given values, once, and leaves a password alone', () => {
  const server = only({ command: 'x', env: { A: '${PATH}', B: '${constructor}', C: 'pa$WORD%20' } });
  expect(complete(server, {})).toMatchObject({ missing: ['PATH', 'constructor'] });
  expect(complete(server, { PATH: '${HOME}$&', constructor: 'c' })).toMatchObject({
    spec: { env: { A: '${HOME}$&', B: 'c', C: 'pa$WORD%20' } },
  });
});

it('does not let a small file fill itself into a huge server', () => {
  const [refs, long] = ['${A}'.repeat(50_000), 'x'.repeat(16_000)];
  const wrapper = { command: 'mcp-remote', args: ['https://a.example', '--header', `X:${refs}`], env: { A: long } };
  for (const fields of [{ command: 'x', args: [refs] }, wrapper]) {
    expect(complete(only(fields), { A: long })).toMatchObject({ fault: expect.stringContaining('too much') });
  }
});

it('moves a login out of a URL, and shows no secret of an address', () => {
  const remote = only({
    url: 'https://me:hush@a.example/s/hush5hush5hush5hush5hush/mcp?api_key=hush&team=1&token=${T}',
  });
  expect(showCandidate(remote).url).toBe('https://***@a.example/s/***/mcp?api_key=***&team=1&token=${T}');
  expect(complete(remote, { T: 't' })).toMatchObject({
    spec: { headers: { Authorization: `Basic ${btoa('me:hush')}` } },
  });
  const local = only({ command: 'x', args: ['--api-key', 'hush', 'TOKEN=hush', 'postgres://me:hush@db/app', '/data'] });
  expect(showCandidate(local).args).toEqual(['--api-key', '***', 'TOKEN=***', 'postgres://***@db/app', '/data']);
});

it('throws nothing but a refusal, whatever the file', () => {
  const keys = 'mcpServers servers mcp mcp_servers projects inputs name remotes packages url command args env headers';
  const key = fc.constantFrom(...keys.split(' '), 'type', 'value', 'registryType', 'identifier', '__proto__');
  const word = fc.constantFrom('npx', 'npm', 'cmd', '/c', 'mcp-remote', '--header', '${A}', 'http://%:%@a', '', ' ');
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 4 }, word, fc.jsonValue({ maxDepth: 1 }), fc.array(word), tie('table')),
    table: fc.dictionary(key, tie('value'), { maxKeys: 4 }),
  }));
  const damaged = fc
    .tuple(fc.constantFrom(...SAMPLES), fc.nat(600), fc.nat(12), fc.string({ unit: 'binary', maxLength: 3 }))
    .map(([[, text], at, cut, put]) => `${text.slice(0, at)}${put}${text.slice(at + cut)}`);
  const entry = fc.dictionary(key, value, { maxKeys: 3 }).map((one) => fileOf({ one }));
  const files = fc.oneof(
    fc.string({ unit: 'binary' }),
    damaged,
    entry,
    value.map((each) => JSON.stringify(each)),
  );

  const { failed, counterexample } = fc.check(
    fc.property(files, (file) => {
      try {
        for (const candidate of readClientConfig(essentialsOf(openEnvelope(file).file)).candidates) {
          complete(candidate, VALUES);
          showCandidate(candidate);
        }
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
      }
    }),
    { seed: 1, numRuns: 1500 },
  );
  expect({ failed, counterexample }).toEqual({ failed: false, counterexample: null });
});
