import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { useSharedStack } from '../use-stack.ts';
import { type Catalog, CATALOG_SIZE, EMAIL, LETTER, LONG_TEXTS, openCatalog, SETTINGS } from './harness/catalog.ts';
import {
  CODEX_WITHOUT_SCRIPTS,
  type Conversation,
  converse,
  type Driver,
  DRIVERS,
  homeFor,
  type Seen,
} from './harness/index.ts';

const shared = useSharedStack();
let catalog: Catalog;
beforeAll(async () => void (catalog = await openCatalog(shared)));

const FEW_TOOLS = ['desk/get_*', 'meteo/*', 'files/read_media_file'];

const HAS_TOOL_SEARCH = new Set([DRIVERS.claudeCode, DRIVERS.codex, CODEX_WITHOUT_SCRIPTS]);
const SHOWS_STRUCTURE = new Set([DRIVERS.claudeCode, DRIVERS.codex, CODEX_WITHOUT_SCRIPTS]);
const DROPS_TEXT = new Set([DRIVERS.claudeCode, CODEX_WITHOUT_SCRIPTS]);
const DROPS_INSTRUCTIONS = new Set([DRIVERS.openaiAgents, DRIVERS.aiSdk, DRIVERS.langchain]);

/** Refunds are for small orders only, and a parcel needs a person's approval. */
function roleFor(tools: string[]) {
  return {
    grants: [
      { tools },
      { tools: ['desk/issue_refund'], when: 'args.order.startsWith("small-")' },
      { tools: ['desk/send_parcel'], approval: true },
    ],
  };
}

/** Some clients give the model a text as it is, and some within JSON. */
function holds(seen: Seen, text: string): boolean {
  const quoted = (inner: string) => JSON.stringify(inner).slice(1, -1);
  return [text, quoted(text), quoted(quoted(text))].some((form) => seen.text.includes(form));
}

function expectNoSecondCut({ text }: Seen) {
  expect(
    text.match(/.{0,200}(truncated|too large|exceeds maximum|persisted-output|omitted).{0,200}/is)?.[0],
  ).toBeUndefined();
}

/** Follows the notices to the end of a result, and expects every character that they count. */
async function expectWhole(chat: Conversation, first: Seen, whole: string) {
  const handle = /\br_[0-9a-f]+/.exec(first.text)?.[0];
  for (let [seen, offset] = [first, 0]; ;) {
    const next = /(?:and offset|Next offset:) (\d+)/.exec(seen.text)?.[1];
    const end = next === undefined ? whole.length : Number(next);
    expectNoSecondCut(seen);
    expect(end).toBeGreaterThan(offset);
    expect(holds(seen, whole.slice(offset, end).trim()), `characters ${offset} to ${end}`).toBe(true);
    if (next === undefined) return;
    [seen, offset] = [await chat.call('sluice_read_result', { handle, offset: end }), end];
  }
}

async function expectCutAndWhole(chat: Conversation, first: Seen, whole: string) {
  expect(first.text.slice(0, 1000)).toContain('only a part');
  await expectWhole(chat, first, whole);
}

const callsWith = (value: string) => catalog.desk.calls.filter(({ body }) => body.includes(`"${value}"`));

/** One run of the client for all the cases of the enclosing suite. */
function useRun(driver: Driver, list: 'collapsed' | 'listed') {
  const stack = useSharedStack();
  const run = {
    principal: '',
    chat: undefined as unknown as Conversation,

    /** Calls a connected tool. In a collapsed catalog the model first has to learn its name from a search. */
    async use(tool: string, input: object = {}): Promise<Seen> {
      const { chat } = run;
      if (list === 'listed') return chat.call(tool, input);
      if (!chat.wasSent(tool)) await chat.call('search_tools', { query: tool.split('__')[1].replaceAll('_', ' ') });
      expect(chat.wasSent(tool)).toBe(true);
      return chat.call('execute_tool', { name: tool, arguments: input });
    },
  };

  beforeAll(async () => {
    const servers = (await catalog.tenant.admin.all('servers')).filter(({ name }) => name !== 'desk');
    const everything = ['desk/get_*', ...servers.map(({ name }) => `${name}/*`)];
    const agent = await catalog.tenant.agent(roleFor(list === 'collapsed' ? everything : FEW_TOOLS));
    const home = await homeFor(stack, driver);
    await driver.connect(home, agent);
    run.principal = agent.principal;
    run.chat = await converse(stack, driver, home);
  });
  return run;
}

/** These hold both through `execute_tool` and for a tool that is listed, whose output schema the client knows. */
function casesForAnyList(run: ReturnType<typeof useRun>) {
  it('is told why a call is refused', async () => {
    const order = `large-${run.principal}`;
    const { text } = await run.use('desk__issue_refund', { order });
    expect(text).toContain('small-');
    expect(callsWith(order)).toEqual([]);
  });

  it('reads a cut result of a tool with an output schema to its end', async () => {
    await expectCutAndWhole(run.chat, await run.use('desk__get_report'), LONG_TEXTS.prose);
  });

  it.each([
    ['text', 'desk__get_note'],
    ['structured content', 'desk__get_contact'],
    ['a strict output schema', 'desk__get_customer'],
  ])('is warned of a mask, with %s', async (_kind, tool) => {
    const { text } = await run.use(tool);
    expect(text).toContain('Ada Lovelace');
    expect(text).toContain('MASKED_EMAIL');
    expect(text).toContain('Never write a mask back');
    expect(run.chat.wasSent(EMAIL)).toBe(false);
  });

  it('sees an image from the filesystem server', async () => {
    const base64 = catalog.picture.bytes.toString('base64');
    const { text, images } = await run.use('files__read_media_file', { path: catalog.picture.path });
    expect(images.map((image) => image === base64)).toEqual([true]);
    expect(text.includes(base64.slice(100, 200))).toBe(false);
  });

  it('waits for an approval, and then runs the call once', async () => {
    const to = `depot-${run.principal}`;
    const waiting = await run.use('desk__send_parcel', { to });
    const id = /approvals\/([\w-]+)/.exec(waiting.text)![1];
    const handle = /\ba_[\w-]+/.exec(waiting.text)![0];
    expect(callsWith(to)).toEqual([]);

    await catalog.tenant.operator.post(`approvals/${id}/approve`, {});
    expect((await run.chat.call('sluice_read_result', { handle })).text).toContain('has approved');
    expect((await run.use('desk__send_parcel', { to })).text).toContain('parcel-sent');
    expect(callsWith(to)).toHaveLength(1);
  });
}

const RUNS = [...Object.values(DRIVERS), CODEX_WITHOUT_SCRIPTS].map((driver) => [driver.name, driver] as const);

describe.each(RUNS)('%s, with a collapsed catalog', (_name, driver) => {
  const run = useRun(driver, 'collapsed');

  it('finds and calls one of 2,000 tools', async () => {
    expect(await catalog.tenant.admin.all('tools')).toHaveLength(CATALOG_SIZE);
    expect(run.chat.wasSent('meteo__get_forecast')).toBe(false);
    const defers = run.chat.toolSearch !== undefined && !run.chat.offered('sluice_whoami');
    expect(defers).toBe(HAS_TOOL_SEARCH.has(driver));

    // The model knows only what it wants. Either that stands in a tool it has, or the client's search finds it.
    expect(run.chat.wasSent('weather') || !run.chat.offered('search_tools')).toBe(true);
    if (run.chat.toolSearch) await run.chat.use(run.chat.toolSearch, { query: 'weather' });
    const search = run.chat.offered('search_tools');
    expect(search).toBeDefined();

    const found = await run.chat.use(search!, { query: 'weather forecast' });
    expect(found.text).toContain('execute_');
    const name = /meteo__\w*forecast/.exec(found.text)![0];
    expect((await run.chat.call('execute_tool', { name, arguments: { city: 'Oslo' } })).text).toContain(
      'Sleet in Oslo.',
    );
  });

  it.each(Object.keys(LONG_TEXTS))('reads a cut result to its end: %s', async (kind) => {
    await expectCutAndWhole(run.chat, await run.use('desk__get_journal', { kind }), LONG_TEXTS[kind]);
  });

  casesForAnyList(run);

  it('gets to a tool after its list has gone stale', async () => {
    const [name, input] = ['meteo__get_forecast', { city: 'Bergen' }];
    const isListed = () => run.chat.offered(name) !== undefined || run.chat.wasSent(`mcp__sluice__${name}`);
    await run.chat.call('search_tools', { query: 'forecast' });
    expect(isListed()).toBe(false);
    await catalog.tenant.admin.put(`roles/${run.principal}`, roleFor(FEW_TOOLS));

    // A client that hears of the change may refresh at any moment, and then refuses the meta-tools itself.
    const { text } = await run.chat.call('search_tools', { query: 'weather forecast' });
    expect(text).toMatch(text.includes('severe weather') ? /out of date/ : /not found|No such tool|unavailable/);
    const ask = () =>
      isListed() ? run.chat.call(name, input) : run.chat.call('execute_tool', { name, arguments: input });
    await expect.poll(async () => (await ask()).text, { interval: 500 }).toContain('Sleet in Bergen.');
  });
});

describe.each(RUNS)('%s, with its tools listed', (_name, driver) => {
  const run = useRun(driver, 'listed');

  casesForAnyList(run);

  it('is warned of a mask in a long result with a strict output schema, and misses none of it', async () => {
    const seen = await run.use('desk__get_mailbox');
    expect(seen.text).toContain('Never write a mask back');
    await expectWhole(run.chat, seen, `MASKED_EMAIL@masked.invalid\n${LETTER}`);
  });

  it('collects a slow call by its handle, and the server is called once', async () => {
    const job = `job-${run.principal}`;
    let finish!: () => void;
    catalog.jobs.set(job, new Promise((resolve) => (finish = resolve)));
    await catalog.tenant.admin.put('settings', { ...SETTINGS, slowCallSeconds: 3 });
    onTestFinished(() => catalog.tenant.admin.put('settings', SETTINGS));

    const running = await run.use('desk__get_estimate', { job });
    expect(running.text).toContain('Still running');
    finish();
    const handle = /\bc_[0-9a-f]+/.exec(running.text)![0];
    expect((await run.chat.call('sluice_read_result', { handle })).text).toContain('three-weeks');
    expect(callsWith(job)).toHaveLength(1);
  });

  it('is given the instructions and the part of a result that the docs say', async () => {
    const { text } = await run.use('desk__get_both');
    expect(text.includes('the-structure')).toBe(SHOWS_STRUCTURE.has(driver));
    expect(text.includes('the-text')).toBe(!DROPS_TEXT.has(driver));
    expect(run.chat.wasSent('Sluice is a gateway')).toBe(!DROPS_INSTRUCTIONS.has(driver));
  });
});

describe.each([
  [DRIVERS.aiSdk.name, DRIVERS.aiSdk],
  [DRIVERS.langchain.name, DRIVERS.langchain],
])('%s', (_name, driver) => {
  const stack = useSharedStack();

  it('gets the image, but gives it to Chat Completions in a form that is no image there', async () => {
    const home = await homeFor(stack, driver);
    home.env.CHAT_COMPLETIONS = '1';
    await driver.connect(home, await catalog.tenant.agent(roleFor(FEW_TOOLS)));
    const chat = await converse(stack, driver, home);

    const { images } = await chat.call('files__read_media_file', { path: catalog.picture.path });
    expect([chat.wasSent(catalog.picture.bytes.toString('base64')), images]).toEqual([true, []]);
  });
});
