import { LIMITS } from '@sluice/contracts';
import { isLoggedAt, type LogLevel } from '@sluice/protocol';
import type { Connection } from '../channels/channel.ts';

/** A legacy server has one level for all calls. It is only ever lowered, and each call filters for itself. */
export class LogThreshold {
  private level: LogLevel | undefined;
  private setting: Promise<unknown> = Promise.resolve();

  /** Never rejects: a call is worth more than its logs. */
  lowerTo(level: LogLevel, { channel, capabilities }: Connection): Promise<unknown> {
    if (!capabilities.logging || isLoggedAt(this.level, level)) return this.setting;
    this.level = level;
    const set = () => channel.peer.request('logging/setLevel', { level }, { timeoutMs: LIMITS.connectTimeoutMs });
    return (this.setting = this.setting.then(set).catch(() => (this.level = undefined)));
  }
}
