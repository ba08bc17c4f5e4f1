import { chmod, readFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { until } from '@sluice/testing';
import { OauthClient } from '../../oauth/oauth-client.ts';
import type { Home } from './home.ts';

/** The person at a client's browser, who allows only reading at first, and later what the client asks for. */
export class Person {
  /** The scopes of each sign-in so far. */
  readonly allowed: string[][] = [];

  constructor(
    private readonly home: Home,
    private readonly tenant,
    private readonly key: string,
  ) {}

  /** Gives the home a browser that only notes the links that it is asked to open. */
  async start(): Promise<this> {
    const { home } = this;
    const browser = join(home.path, 'bin/xdg-open');
    await home.write('opened', '');
    await home.write('bin/xdg-open', `#!/bin/sh\necho "$1" >> '${home.path}/opened'\n`);
    await chmod(browser, 0o700);
    Object.assign(home.env, {
      BROWSER: browser,
      DISPLAY: ':0',
      PATH: join(home.path, 'bin') + delimiter + home.env.PATH,
    });
    return this;
  }

  /** Answers the sign-in that this work opens, if it opens one. */
  async attend<T>(work: Promise<T>): Promise<T> {
    let ended = false;
    work.finally(() => (ended = true)).catch(() => {});
    const next = async () => (await readFile(join(this.home.path, 'opened'), 'utf8')).split('\n')[this.allowed.length];
    const link = await until('a sign-in', async () => (await next()) || ended, 100_000);
    if (link !== true) await this.allow(link);
    return work;
  }

  private async allow(link: string): Promise<void> {
    const browser = new OauthClient(this.tenant);
    let sent = await browser.browse(link);
    // The Python client opens a page of its own first.
    if (!link.startsWith(browser.issuer)) sent = await browser.browse(sent.headers.get('location'));
    if (!sent.headers.get('location')?.includes('/consent/'))
      throw new Error(`${link} led to ${sent.headers.get('location') ?? JSON.stringify(sent.body)}`);

    const headers = { authorization: `Bearer ${this.key}`, 'content-type': 'application/json' };
    const consent = (await browser.browse(browser.consentOf(sent), { headers })).body;
    const scopes = consent.scopes
      .filter(({ name, asked }) => asked && (name === 'mcp:read' || this.allowed.length > 0))
      .map(({ name }) => name);
    const { body } = await browser.browse(browser.consentOf(sent), {
      method: 'POST',
      headers,
      body: JSON.stringify({ scopes }),
    });
    this.allowed.push(scopes);
    await fetch((await browser.browse(body.url)).headers.get('location'), { redirect: 'manual' });
  }
}
