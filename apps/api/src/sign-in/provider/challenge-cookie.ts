import { Injectable } from '@nestjs/common';
import type { Challenge } from '@sluice/auth';
import { LIMITS } from '@sluice/contracts';
import { Settings } from '@sluice/installation';
import { Keyring, type SecretKey } from '@sluice/secrets';
import { parse, serialize } from 'cookie';
import { cookieNameOf, cookieOptionsOf } from '../../auth/session-cookie.ts';
import type { ConsoleRequest } from '../logins/console-request.ts';

export interface Pending extends Challenge {
  readonly tenantId: string;
  /** The challenge names its provider, so that a code from one provider is never sent to the next. */
  readonly revision: number;
  readonly next: string;
}

/** A sign-in in progress is kept, encrypted, by the browser that began it. So any replica can finish it, and no other browser can. */
@Injectable()
export class ChallengeCookie {
  private readonly key: SecretKey;
  private readonly name: string;

  constructor(
    private readonly settings: Settings,
    keyring: Keyring,
  ) {
    this.key = keyring.installationKey('sign-in');
    this.name = cookieNameOf(settings, 'sign_in');
  }

  set(browser: ConsoleRequest, pending: Pending): void {
    const plain = JSON.stringify({ ...pending, expiresMs: Date.now() + LIMITS.providerSignInMs });
    this.write(browser, this.key.encrypt(plain, this.name).toString('base64url'), LIMITS.providerSignInMs);
  }

  take(browser: ConsoleRequest): Pending | undefined {
    const ciphertext = Buffer.from(parse(browser.request.headers.cookie ?? '')[this.name] ?? '', 'base64url');
    this.write(browser, '', 0);
    const plain = this.key.tryDecrypt(ciphertext, this.name);
    const pending = plain && (JSON.parse(plain.toString()) as Pending & { expiresMs: number });
    return pending && pending.expiresMs > Date.now() ? pending : undefined;
  }

  private write({ reply }: ConsoleRequest, value: string, lifeMs: number): void {
    reply.header('set-cookie', serialize(this.name, value, cookieOptionsOf(this.settings, lifeMs)));
  }
}
