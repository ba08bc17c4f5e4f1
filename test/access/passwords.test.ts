import { LIMITS } from '@sluice/contracts';
import { query } from '@sluice/testing';
import { describe, expect, it } from 'vitest';
import { problemOf } from '../api/problem.ts';
import { useSharedStack } from '../use-stack.ts';
import { newBrowser, sendFrom } from './browser.ts';

const stack = useSharedStack();
const PASSWORD = 'correct horse battery';
const THROTTLED = '429 auth.throttled';

async function setUp() {
  const tenant = await stack.tenant();
  const path = `tenants/${tenant.name}/sign-in/password`;
  async function invite(name, browser = newBrowser(stack)) {
    await tenant.admin.put(`principals/${name}`, { kind: 'user', roles: [] });
    const secret = new URL((await tenant.admin.post(`principals/${name}/invitations`)).url).hash.slice(1);
    expect(problemOf(await browser.send('POST', 'session/invitation', { secret, password: PASSWORD }))).toBe('204');
    return browser;
  }
  return {
    tenant,
    invite,
    signIn: async (browser, password = PASSWORD) =>
      problemOf(await browser.send('POST', path, { name: 'ada', password })),
    signInFrom: (address, password = PASSWORD) =>
      sendFrom(address, `${stack.sluice.url}/v1/${path}`, { name: 'ada', password }),
    /** Uses up every count that has begun, which saves hashing a hundred guesses. */
    exhaust: () => query(stack.databaseUrl, 'UPDATE attempts SET count = 1000 WHERE tenant_id = $1', [tenant.id]),
  };
}

describe.concurrent('a password that someone else guesses at', () => {
  it('still works in a browser that has signed in, and in no other at that address', async () => {
    const { tenant, invite, signIn, exhaust } = await setUp();
    const [own, neighbour] = [await invite('ada'), await invite('bob')];
    await signIn(newBrowser(stack), 'wrong');
    await exhaust();
    expect([await signIn(newBrowser(stack)), await signIn(neighbour)]).toEqual([THROTTLED, THROTTLED]);
    expect([await signIn(own), await signIn(newBrowser(stack))]).toEqual(['204', THROTTLED]);

    const before = newBrowser(stack, new Map(own.cookies));
    const password = `${PASSWORD}!`;
    expect((await own.send('PUT', `tenants/${tenant.name}/password`, { current: PASSWORD, password })).status).toBe(
      204,
    );
    expect([await signIn(own, password), await signIn(before, password)]).toEqual(['204', THROTTLED]);
  });

  it("gives a browser's cookie only so many guesses", async () => {
    const { invite, signIn, exhaust } = await setUp();
    const own = await invite('ada');
    await Promise.all([signIn(newBrowser(stack), 'wrong'), signIn(own, 'wrong')]);
    await exhaust();
    expect(await signIn(own)).toBe(THROTTLED);
  });

  it('can be replaced by an invitation, whose browser then signs in', async () => {
    const { invite, signIn, exhaust } = await setUp();
    await signIn(newBrowser(stack), 'wrong');
    await exhaust();
    expect(await signIn(await invite('ada'))).toBe('204');
  });

  // Only Linux answers at every address of 127.0.0.0/8.
  it.runIf(process.platform === 'linux')(
    'works in a new browser elsewhere, until many addresses have guessed',
    async () => {
      const { invite, signInFrom, exhaust } = await setUp();
      await invite('ada');
      const guesses = Array.from({ length: LIMITS.passwordTriesPerAccount + 1 }, () =>
        signInFrom('127.0.0.2', 'wrong'),
      );
      expect((await Promise.all(guesses)).filter((status) => status === 429)).toHaveLength(1);
      expect(await signInFrom('127.0.0.3')).toBe(204);

      await signInFrom('127.0.0.4', 'wrong');
      await exhaust();
      expect(await signInFrom('127.0.0.5')).toBe(429);
    },
  );
});
