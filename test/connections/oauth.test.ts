import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Agent, codeOf, ProtectedServer, type SluiceProcess, textOf, until } from '@sluice/testing';
import { beforeAll, describe, expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';

const stack = useSharedStack();
let replica: SluiceProcess;
beforeAll(async () => void (replica = await stack.replica()));

async function setUp(options = {}) {
  const [tenant, notes] = await Promise.all([stack.tenant(), ProtectedServer.start(options)]);
  stack.own(notes);
  await tenant.addServer('notes', { url: notes.url });

  async function person() {
    const agent = await tenant.agent();
    const rest = tenant.admin.as(agent.key);
    const at = (action = '') => `servers/notes/connections/mine${action}?owner=${agent.principal}`;
    await rest.put(at(), { label: 'Mine', oauth: {} });
    const begin = async (account) => (await notes.signIn((await rest.post(at('/authorize'))).url, account)).search;
    const status = (wanted) => until(`the status ${wanted}`, async () => (await rest.get(at())).status === wanted);
    async function signIn(account) {
      await rest.post('authorizations', { query: await begin(account) });
      await status('ready');
    }
    const elsewhere = new Agent(`${replica.url}/mcp/${tenant.name}`, agent.key, '', agent.principal);
    return { agent, elsewhere, rest, at, begin, signIn, status };
  }
  return { tenant, notes, person };
}

const read = async (agent) => {
  const result = await agent.call('notes__read_notes');
  return codeOf(result) ?? textOf(result);
};
const readAtOnce = (count, agents) =>
  Promise.all(Array.from({ length: count }, (_, index) => read(agents[index % agents.length])));

describe.concurrent('an OAuth connection', () => {
  it.each([{ sessions: false }, { sessions: true }])(
    'gives each person their own data, across a refresh: %o',
    async (options) => {
      const { tenant, notes, person } = await setUp(options);
      const [ann, bob] = [await person(), await person()];
      expect((await ann.rest.get('me/servers')).items).toMatchObject([{ name: 'notes', oauth: true }]);
      await ann.signIn('ann');
      expect([await read(bob.agent), await read(await tenant.agent())]).toEqual([
        'connection.required',
        'connection.required',
      ]);
      await bob.signIn('bob');

      const theirOwn = Array.from({ length: 40 }, (_, index) => (index % 2 ? 'notes of bob' : 'notes of ann'));
      expect(await readAtOnce(40, [ann.agent, bob.agent])).toEqual(theirOwn);
      const sessions = notes.sessions.size;
      notes.expireTokens();
      expect(await readAtOnce(40, [ann.agent, bob.agent])).toEqual(theirOwn);
      expect([notes.refreshes, notes.sessions.size]).toEqual([2, sessions]);
    },
  );

  it('is refreshed once for 50 calls at once over two replicas', async () => {
    const { notes, person } = await setUp();
    const ann = await person();
    notes.tokenSeconds = 3;
    await ann.signIn('ann');
    expect(await readAtOnce(2, [ann.agent, ann.elsewhere])).toEqual(['notes of ann', 'notes of ann']);
    // Expiry is itself a matter of time.
    notes.down = true;
    await sleep(3000);
    const before = notes.refreshes;
    Object.assign(notes, { down: false, tokenSeconds: 600 });

    const answers = () => readAtOnce(50, [ann.agent, ann.elsewhere]);
    expect([new Set(await answers()), notes.refreshes - before]).toEqual([new Set(['notes of ann']), 1]);
    notes.expireTokens();
    expect([new Set(await answers()), notes.refreshes - before]).toEqual([new Set(['notes of ann']), 2]);
  });

  it('outlasts an outage, and asks for a sign-in after a refusal or for more scopes', async () => {
    const { tenant, notes, person } = await setUp();
    const ann = await person();
    await ann.signIn('ann');
    notes.down = true;
    notes.expireTokens();
    expect(await read(ann.agent)).toBe('upstream.unavailable');
    notes.down = false;
    expect(await read(ann.agent)).toBe('notes of ann');

    await notes.revokeGrants();
    const refused = await ann.agent.call('notes__read_notes');
    expect([codeOf(refused), textOf(refused)]).toEqual([
      'connection.required',
      expect.stringContaining('/accounts/connect/'),
    ]);
    expect(await ann.rest.get(ann.at())).toMatchObject({ status: 'unauthorized', oauth: { signedIn: false } });
    await until('the record', async () => (await tenant.records('kind=connection.signed_out')).length === 1);
    await ann.signIn('ann');

    notes.scope = 'notes:write';
    expect(await read(ann.agent)).toBe('connection.required');
    await ann.signIn('ann');
    expect([await read(ann.agent), (await ann.rest.get(ann.at())).oauth.scopes]).toEqual([
      'notes of ann',
      ['notes:read', 'notes:write'],
    ]);
  });

  it('is signed in to only by who began, once, and with an answer from the right issuer', async () => {
    const { tenant, person } = await setUp();
    const [ann, bob] = [await person(), await person()];
    const finish = async (rest, query) => (await rest.send('POST', 'authorizations', { query })).status;
    expect((await tenant.admin.send('POST', ann.at('/authorize'))).status).toBe(403);
    expect(await finish(ann.rest, (await ann.begin('ann')).replace('iss=http', 'iss=https'))).toBe(422);

    const query = await ann.begin('ann');
    expect([
      await finish(bob.rest, query),
      await finish(tenant.admin, query),
      await finish(ann.rest, query),
      await finish(ann.rest, query),
    ]).toEqual([403, 403, 200, 404]);
  });

  it('works by client credentials, and shows no secret anywhere', async () => {
    const { tenant, notes, person } = await setUp();
    const [ann, agent] = [await person(), await tenant.agent()];
    const [path, header, appSecret] = [
      'servers/notes/connections/robot',
      'a-static-header-value',
      'the-secret-of-an-app',
    ];
    await ann.signIn('ann');
    const seen = [
      await tenant.admin.put(path, {
        label: 'Robot',
        headers: { 'x-key': header },
        oauth: { grant: 'client_credentials', ...notes.machine },
      }),
      await tenant.admin.put('servers/notes/oauth-client', { clientId: 'app', clientSecret: appSecret }),
    ];
    await until('the account', async () => (await tenant.admin.get(path)).status === 'ready');
    notes.expireTokens();
    expect(await read(agent)).toBe('notes of machine');

    notes.scope = 'more';
    const refused = await new Agent(`${replica.url}/mcp/${tenant.name}`, agent.key, '', '').call('notes__read_notes');
    await tenant.admin.post('servers/notes/reindex');
    await ann.status('unauthorized');
    await tenant.recordOf(refused);
    seen.push(refused, await ann.agent.list(), await tenant.records(), replica.output);
    for (const each of ['servers', 'servers/notes/connections', 'servers/notes/oauth-client'])
      seen.push(await tenant.admin.get(each));
    const dump = await promisify(execFile)('pg_dump', ['--data-only', stack.databaseUrl], { maxBuffer: 2 ** 30 });
    expect(dump.stdout).toContain('Bad token [secret]');

    const everything = JSON.stringify(seen) + dump.stdout;
    const forms = [...notes.secrets, header, appSecret].flatMap((secret) => [
      secret,
      Buffer.from(secret).toString('hex'),
      // Inside a longer text, base64 has one form for each of three offsets.
      ...[0, 1, 2].map((offset) => btoa(secret.slice(offset)).slice(0, -4)),
    ]);
    expect(forms.filter((form) => everything.includes(form))).toEqual([]);

    await tenant.admin.put('servers/notes?force=true', { url: (await stack.upstream()).url });
    expect([
      (await tenant.admin.send('GET', 'servers/notes/oauth-client')).status,
      await tenant.admin.all('servers/notes/connections'),
    ]).toEqual([404, []]);
  });
});
