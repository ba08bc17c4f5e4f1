import { once } from 'node:events';
import { isIP, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect as connectTls } from 'node:tls';
import { LIMITS, type SinkTarget } from '@sluice/contracts';
import { type Egress, withoutBrackets } from '@sluice/egress';

const SETTLE_MS = 100;

export class SyslogConnection {
  private failure: Error | undefined;

  private constructor(private readonly socket: Socket) {
    socket.on('error', (error) => (this.failure ??= error));
    socket.on('end', () => socket.destroy());
    // A syslog receiver has nothing to say. One that speaks is a web server, or is refusing.
    socket.on('data', () =>
      socket.destroy(new Error('The receiver answered, which one for syslog never does. Check the port.')),
    );
  }

  static async open({ url, ca, serverName }: SinkTarget<'syslog'>, egress: Egress): Promise<SyslogConnection> {
    const { protocol, hostname, port } = new URL(url);
    // To the connector `http:` is a bare TCP socket. Its own TLS would offer HTTP, and knows no sink's authority.
    const socket = await egress.connect({ protocol: 'http:', hostname, port });
    if (protocol !== 'tls:') return new SyslogConnection(socket);

    const host = withoutBrackets(hostname);
    const secured = connectTls({ socket, host, servername: serverName ?? (isIP(host) ? undefined : host), ca });
    const connection = new SyslogConnection(secured);
    await connection.within(LIMITS.connectTimeoutMs, 'The TLS handshake', once(secured, 'secureConnect'));
    return connection;
  }

  get isOpen(): boolean {
    return this.socket.writable;
  }

  /** Resolves once the system has the bytes, which is all that can be known. */
  async write(bytes: Buffer): Promise<void> {
    await this.within(LIMITS.receiverTimeoutMs, 'A write', new Promise((done) => this.socket.write(bytes, done)));
    this.demandOpen();
  }

  /** A listener that wants TLS, a client's certificate or another framing, or a proxy with nothing behind it, accepts and then hangs up. */
  async settle(): Promise<void> {
    await sleep(SETTLE_MS);
    this.demandOpen();
  }

  async close(): Promise<void> {
    if (this.isOpen)
      await this.within(LIMITS.connectTimeoutMs, 'Closing', new Promise<void>((done) => this.socket.end(done)));
    this.socket.destroy();
  }

  private demandOpen(): void {
    if (!this.isOpen)
      throw this.failure ?? new Error('The receiver closed the connection. It may want TLS, or the other framing.');
  }

  // Destroying the socket ends whatever waits on it.
  private async within(timeoutMs: number, what: string, work: Promise<unknown>): Promise<void> {
    const timer = setTimeout(
      () => this.socket.destroy(new Error(`${what} took more than ${timeoutMs} ms.`)),
      timeoutMs,
    );
    await work.finally(() => clearTimeout(timer));
  }
}
