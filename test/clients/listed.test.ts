import { describe, expect, it, onTestFinished } from 'vitest';
import { useSharedStack } from '../use-stack.ts';
import { casesForAnyList, expectWhole, FEW_TOOLS, roleFor, RUNS, useCatalog, useRun } from './cases.ts';
import { LETTER, SETTINGS } from './harness/catalog.ts';
import { CODEX_WITHOUT_SCRIPTS, converse, DRIVERS, homeFor } from './harness/index.ts';

const SHOWS_STRUCTURE = new Set([DRIVERS.claudeCode, DRIVERS.codex, CODEX_WITHOUT_SCRIPTS]);
const DROPS_TEXT = new Set([DRIVERS.claudeCode, CODEX_WITHOUT_SCRIPTS]);
const DROPS_INSTRUCTIONS = new Set([DRIVERS.openaiAgents, DRIVERS.aiSdk, DRIVERS.langchain]);

const catalog = useCatalog();

describe.each(RUNS)('%s, with its tools listed', (_name, driver) => {
  const run = useRun(catalog, driver, 'listed');

  casesForAnyList(catalog, run);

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
    expect(catalog.callsWith(job)).toHaveLength(1);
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
