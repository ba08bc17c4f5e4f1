import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Settings } from '@sluice/installation';
import { Keyring, type SecretKey } from '@sluice/secrets';
import { parse, serialize } from 'cookie';
import { cookieNameOf, cookieOptionsOf } from '../../auth/session-cookie.ts';
import type { ConsoleRequest } from '../logins/console-request.ts';

const LIFE_MS = 365 * 86_400_000;

/** One password of one person. */
export interface Secured {
  readonly principalId: string;
  readonly hash: string;
}

/**
 * OWASP's device cookie. It shows that a browser once had the present password, and earns that browser a count of tries
 * that nobody else can use up. It signs nobody in.
 */
@Injectable()
export class DeviceCookie {
  private readonly key: SecretKey;

  constructor(
    private readonly settings: Settings,
    keyring: Keyring,
  ) {
    this.key = keyring.installationKey('device-cookie');
  }

  set({ reply }: ConsoleRequest, tenant: string, password: Secured): void {
    const options = cookieOptionsOf(this.settings, LIFE_MS);
    const path = `${options.path!.replace(/\/$/, '')}/v1/tenants/${tenant}/sign-in/password`;
    const value = this.key.encrypt('', password.hash).toString('base64url');
    reply.header('set-cookie', serialize(this.nameOf(password), value, { ...options, path }));
  }

  /** The browser's id, if it has a cookie for this password. */
  deviceOf({ request }: ConsoleRequest, password: Secured): string | undefined {
    const ciphertext = Buffer.from(parse(request.headers.cookie ?? '')[this.nameOf(password)] ?? '', 'base64url');
    // The id is made from the bytes, since one value has many spellings.
    return this.key.tryDecrypt(ciphertext, password.hash) && ciphertext.toString('hex');
  }

  /** People who share a browser each have their own cookie. */
  private nameOf({ principalId }: Secured): string {
    return cookieNameOf(this.settings, `device_${hash('sha256', principalId).slice(0, 12)}`);
  }
}
