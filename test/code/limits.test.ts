import { LIMITS } from '@sluice/contracts';
import { codeOf, textOf, until } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { useSharedStack } from '../use-stack.ts';
import { scriptsOn } from './scripts-on.ts';

const stack = useSharedStack();
const setUp = scriptsOn(stack);

// These run one at a time: beside the rest, the other tenant's script would wait for a thread or a core.
describe('a script that never yields', () => {
  it.each([
    ['a long built-in', 'time', "'a'.repeat(4e6).indexOf('a'.repeat(2e6) + 'b');"],
    ['an endless loop', 'cpu', 'for (;;) try { for (;;); } catch {}'],
    ['an endless chain of promises', 'cpu', 'for (;;) await null;'],
  ])('with %s is stopped, while others are served', async (_, cause, code) => {
    const [{ tenant, upstream, agent, run }, other] = await Promise.all([setUp(), setUp()]);
    // This starts two threads, which takes seconds on a busy machine.
    await Promise.all([run('1'), other.run('1')]);
    let ended = false;
    const running = run(`console.log('before'); await tools.up.echo();\n${code}`).finally(() => (ended = true));
    await until('the script to begin', () => upstream.calls[0]);
    expect(codeOf(await agent.call('up__echo'))).toBeUndefined();
    expect(textOf(await other.run('console.log(1)'))).toBe('1');
    expect(ended).toBe(false);

    const result = await running;
    expect(textOf(result)).toContain('before');
    expect(await tenant.recordOf(result)).toMatchObject({ code: 'code.failed', detail: { cause } });
  });
});

describe.concurrent('a script', () => {
  it.each([
    ['a memory bomb', 'memory', 'const kept = []; for (;;) kept.push(new Uint8Array(1e6));'],
    [
      'a memory bomb of small things',
      'memory',
      'const kept = new Uint8Array(1.2e8); for (let list; ; ) list = { list };',
    ],
    ['a promise that never settles', 'stuck', 'await new Promise(() => {});'],
    ['a flood of calls', 'calls', 'for (;;) tools.up.echo();'],
    ['arguments too long for one call', 'arguments', "await tools.up.echo({ text: 'a'.repeat(1e6) });"],
    [
      'arguments too long in all',
      'arguments',
      "for (;;) await tools.up.none({ text: 'a'.repeat(9e5) }).catch(() => {});",
    ],
    ['a flood of output', 'output', 'for (;;) console.log("word ".repeat(1000));'],
    ['endless recursion', 'error', 'const deeper = () => [deeper()]; deeper();'],
  ])('with %s is stopped, and the next one runs', async (_, cause, code) => {
    const { tenant, upstream, run } = await setUp();
    expect(await tenant.recordOf(await run(code))).toMatchObject({ code: 'code.failed', detail: { cause } });
    expect(upstream.calls.length).toBeLessThanOrEqual(LIMITS.scriptCalls);
    expect(textOf(await run('console.log(1)'))).toBe('1');
  });

  it('has only so many calls under way at once', async () => {
    const { upstream, run } = await setUp();
    const release = upstream.hold('tools/call');
    const running = run('console.log((await Promise.all(Array.from({ length: 30 }, () => tools.up.echo()))).length)');
    await until('the first calls', () => upstream.calls[LIMITS.scriptParallelCalls - 1]);
    await run('');
    expect(upstream.calls).toHaveLength(LIMITS.scriptParallelCalls);
    release();
    expect(textOf(await running)).toBe('30');
  });
});
