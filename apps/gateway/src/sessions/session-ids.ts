import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { ClientCapabilities } from '@sluice/protocol';
import { Keyring, SecretKey } from '@sluice/secrets';
import type { Caller } from '../model/caller.ts';

export interface Session {
  readonly id: string;
  readonly version: string;
  readonly client: string | null;
  readonly capabilities: ClientCapabilities;
}

/** A legacy client's session is encrypted into its id, so any replica serves it, also after a restart. */
@Injectable()
export class SessionIds {
  private readonly key: SecretKey;

  constructor(keyring: Keyring) {
    this.key = keyring.installationKey('mcp-sessions');
  }

  issue(caller: Caller, agreed: Omit<Session, 'id'>): string {
    const session: Session = { id: randomBytes(12).toString('base64url'), ...agreed };
    return this.key.encrypt(JSON.stringify(session), caller.credential.principalId).toString('base64url');
  }

  /** Undefined unless the id was issued to this principal. */
  open(caller: Caller, id: string): Session | undefined {
    const plain = this.key.tryDecrypt(Buffer.from(id, 'base64url'), caller.credential.principalId);
    return plain && (JSON.parse(plain.toString()) as Session);
  }
}
