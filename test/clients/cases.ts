import { beforeAll, expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';
import { type Catalog, EMAIL, LONG_TEXTS, openCatalog } from './harness/catalog.ts';
import {
  CODEX_WITHOUT_SCRIPTS,
  type Conversation,
  converse,
  type Driver,
  DRIVERS,
  homeFor,
  type Seen,
} from './harness/index.ts';

/** The catalog of the enclosing file, which is filled in before its first case. */
export function useCatalog(size?: number): Catalog {
  const stack = useSharedStack();
  const catalog = {} as Catalog;
  beforeAll(async () => void Object.assign(catalog, await openCatalog(stack, size)));
  return catalog;
}

export const FEW_TOOLS = ['desk/get_*', 'meteo/*', 'files/read_media_file'];

/** Refunds are for small orders only, and a parcel needs a person's approval. */
export function roleFor(tools: string[]) {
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
export async function expectWhole(chat: Conversation, first: Seen, whole: string) {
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

export async function expectCutAndWhole(chat: Conversation, first: Seen, whole: string) {
  expect(first.text.slice(0, 1000)).toContain('only a part');
  await expectWhole(chat, first, whole);
}

/** One run of the client for all the cases of the enclosing suite. */
export function useRun(catalog: Catalog, driver: Driver, list: 'collapsed' | 'listed') {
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
export function casesForAnyList(catalog: Catalog, run: ReturnType<typeof useRun>) {
  it('is told why a call is refused', async () => {
    const order = `large-${run.principal}`;
    const { text } = await run.use('desk__issue_refund', { order });
    expect(text).toContain('small-');
    expect(catalog.callsWith(order)).toEqual([]);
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
    expect(catalog.callsWith(to)).toEqual([]);

    await catalog.tenant.operator.post(`approvals/${id}/approve`, {});
    expect((await run.chat.call('sluice_read_result', { handle })).text).toContain('has approved');
    expect((await run.use('desk__send_parcel', { to })).text).toContain('parcel-sent');
    expect(catalog.callsWith(to)).toHaveLength(1);
  });
}

export const RUNS = [...Object.values(DRIVERS), CODEX_WITHOUT_SCRIPTS].map((driver) => [driver.name, driver] as const);
