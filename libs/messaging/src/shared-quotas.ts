import { LIMITS } from '@sluice/contracts';
import type { Account, Rates, Shortfall } from '@sluice/ledger';
import { Redis, type Result } from 'ioredis';
import { QUOTA_SCRIPT } from './quota-script.ts';

type Refused = [step: number, account: number, rate: 0 | 1, retryAfterMs: number];

declare module 'ioredis' {
  interface RedisCommander<Context> {
    spendQuotas(keyCount: number, keys: string[], steps: string): Result<Refused[], Context>;
  }
}

/** `unknown` if Redis gave no answer in time. */
export type Taken = Shortfall | 'taken' | 'unknown';

interface Step {
  readonly accounts: readonly Account[];
  readonly calls: number;
  readonly tokens: number;
  /** A step that nobody waits for is charged unchecked. */
  readonly settle?: (taken: Taken) => void;
}

const RATES = ['callsPerMinute', 'tokensPerHour'] as const satisfies (keyof Rates)[];

/** Quotas in Redis. The steps of one turn of the event loop share a round trip, and nothing here throws. */
export class SharedQuotas {
  private readonly redis: Redis;
  private steps: Step[] = [];
  private restUntilMs = 0;

  constructor(
    url: string,
    private readonly prefix: string,
    private readonly onFailure: (error: unknown) => void,
  ) {
    // The queues' connection keeps commands until Redis is back, which a call can't wait for.
    this.redis = new Redis(url, {
      lazyConnect: true,
      enableOfflineQueue: false,
      autoResendUnfulfilledCommands: false,
      maxRetriesPerRequest: 0,
      socketTimeout: LIMITS.quotaRestMs,
      retryStrategy: (attempt) => Math.min(attempt * 100, LIMITS.quotaRestMs),
    });
    this.redis.on('error', onFailure);
    this.redis.defineCommand('spendQuotas', { lua: QUOTA_SCRIPT });
  }

  async connect(): Promise<void> {
    await this.redis.connect().catch(this.onFailure);
  }

  /** Takes one call from every account, or from none. */
  take(accounts: readonly Account[]): Promise<Taken> {
    return new Promise((settle) => this.add({ accounts, calls: 1, tokens: 0, settle }));
  }

  charge(accounts: readonly Account[], calls: number, tokens: number): void {
    this.add({ accounts, calls, tokens });
  }

  close(): void {
    this.redis.disconnect();
  }

  private add(step: Step): void {
    if (this.redis.status !== 'ready' || performance.now() < this.restUntilMs) step.settle?.('unknown');
    else if (this.steps.push(step) === 1) setImmediate(() => void this.flush());
  }

  private async flush(): Promise<void> {
    const { steps } = this;
    this.steps = [];
    try {
      for (const [index, place, rate, retryAfterMs] of await inTime(this.send(steps))) {
        const { accounts, settle } = steps[index]!;
        const { whose, rates } = accounts[place]!;
        settle?.({ whose, of: RATES[rate], limit: rates[RATES[rate]], retryAfterMs });
      }
      // Those that were refused are settled already.
      for (const { settle } of steps) settle?.('taken');
    } catch (error) {
      this.restUntilMs = performance.now() + LIMITS.quotaRestMs;
      this.onFailure(error);
      for (const { settle } of steps) settle?.('unknown');
    }
  }

  private send(steps: readonly Step[]): Promise<Refused[]> {
    const places = new Map<string, number>();
    const encode = ({ key, rates }: Account) => {
      if (!places.has(key)) places.set(key, places.size + 1);
      return [places.get(key), ...RATES.map((of) => (rates[of] === Infinity ? 0 : rates[of]))];
    };
    const encoded = steps.map(({ accounts, calls, tokens, settle }) => [
      settle !== undefined,
      calls,
      tokens,
      ...accounts.map(encode),
    ]);
    const keys = [...places.keys()].map((key) => `${this.prefix}:quota:${key}`);
    return this.redis.spendQuotas(keys.length, keys, JSON.stringify(encoded));
  }
}

/** Timers run before sockets are read, so the answer gets one more turn: a busy gateway is not a slow Redis. */
function inTime<Answer>(answer: Promise<Answer>): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const giveUp = () => reject(new Error(`Redis did not answer in ${LIMITS.quotaWaitMs} ms`));
    const timer = setTimeout(() => setImmediate(giveUp), LIMITS.quotaWaitMs);
    void answer.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
