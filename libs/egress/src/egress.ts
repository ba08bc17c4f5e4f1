import { lookup } from 'node:dns/promises';
import { isIP, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '@sluice/contracts';
import { Agent, buildConnector, type Dispatcher } from 'undici';
import { withoutBrackets } from './addresses.ts';
import { compileEgressPolicy, type EgressCheck, EgressDenied, type EgressPolicy } from './egress-policy.ts';

export interface Network {
  readonly resolve: (hostname: string) => Promise<string[]>;
  readonly connect: buildConnector.connector;
}

const ADVICE_TIMEOUT_MS = 1000;

export async function resolveHost(hostname: string): Promise<string[]> {
  return (await lookup(withoutBrackets(hostname), { all: true })).map(({ address }) => address);
}

/**
 * The one way to the network. It judges the address that it then connects to, so a name can't resolve one way for the
 * check and another for the socket. It follows no redirect itself: each hop comes back through here.
 */
export class Egress {
  readonly dispatcher: Dispatcher;
  private readonly check: EgressCheck;

  constructor(
    readonly policy: EgressPolicy,
    private readonly network: Network = {
      resolve: resolveHost,
      connect: buildConnector({ timeout: LIMITS.connectTimeoutMs }),
    },
  ) {
    this.check = compileEgressPolicy(policy);
    this.dispatcher = new Agent({
      // Callers keep their own deadlines, which progress may extend.
      headersTimeout: 0,
      bodyTimeout: 0,
      connect: (options, done) => {
        this.connect(options).then(
          (socket) => done(null, socket),
          (error: Error) => done(error, null),
        );
      },
    });
  }

  /** Why a URL would be refused as things stand, so that a person hears it on saving. Connecting checks again. */
  async objectionTo(url: URL): Promise<string | undefined> {
    const verdict = this.permittedAddresses(url.hostname, portOf(url)).then(
      () => undefined,
      (error: unknown) => (error instanceof EgressDenied ? error.message : undefined),
    );
    return Promise.race([verdict, sleep(ADVICE_TIMEOUT_MS, undefined, { ref: false })]);
  }

  async connect(options: buildConnector.Options): Promise<Socket> {
    const name = withoutBrackets(options.hostname);
    const servername = options.servername ?? (isIP(name) ? undefined : name);
    let failure: unknown;
    for (const hostname of await this.permittedAddresses(name, portOf(options))) {
      try {
        return await new Promise<Socket>((resolve, reject) => {
          this.network.connect({ ...options, hostname, servername }, (error, socket) =>
            error ? reject(error) : resolve(socket),
          );
        });
      } catch (error) {
        failure ??= error;
      }
    }
    throw failure;
  }

  close(): Promise<void> {
    return this.dispatcher.destroy();
  }

  private async permittedAddresses(host: string, port: number): Promise<string[]> {
    const hostname = withoutBrackets(host);
    const addresses = isIP(hostname) ? [hostname] : await this.network.resolve(hostname);
    const objections = addresses.map((address) => this.check(hostname, address, port));
    const permitted = addresses.filter((_, index) => !objections[index]);
    if (permitted.length === 0) throw objections[0] ?? new Error(`${hostname} has no address.`);
    return permitted;
  }
}

function portOf(url: { port: string; protocol: string }): number {
  return Number(url.port) || (url.protocol === 'https:' ? 443 : 80);
}
