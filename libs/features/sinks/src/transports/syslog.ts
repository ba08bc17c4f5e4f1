import { LIMITS, type SinkTarget } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';
import { rejection, TOO_LONG } from './encoded-events.ts';
import { explainFailure } from './explain-failure.ts';
import { SyslogConnection } from './syslog-connection.ts';
import { toFrame } from './syslog-message.ts';
import type { Batch, Delivery, Rejection, Transport } from './transport.ts';

export function openSyslog(target: SinkTarget<'syslog'>, egress: Egress): Transport {
  let connection: SyslogConnection | undefined;
  let closed = false;
  // Syslog acknowledges nothing, so what was written last may have died with a connection.
  let tail: Buffer[] = [];

  async function write(frames: Buffer[]): Promise<void> {
    if (connection?.isOpen) await connection.write(Buffer.concat(frames));
    else {
      await connection?.close();
      connection = await SyslogConnection.open(target, egress);
      if (closed) await connection.close();
      await connection.write(Buffer.concat([...tail, ...frames]));
      await connection.settle();
    }
    tail = newest([...tail, ...frames]);
  }

  async function send({ records, checkpoints }: Batch): Promise<Delivery> {
    const frames: Buffer[] = [];
    const rejected: Rejection[] = [];
    for (const event of [...records, ...checkpoints]) {
      const frame = toFrame(event, target);
      if (frame) frames.push(frame);
      else rejected.push(rejection(event, TOO_LONG));
    }
    try {
      await write(frames);
      return { status: 'delivered', rejected };
    } catch (error) {
      return { status: 'retry', error: explainFailure(error) };
    }
  }

  return {
    send,
    async close() {
      closed = true;
      await connection?.close();
    },
  };
}

function newest(frames: Buffer[]): Buffer[] {
  let bytes = 0;
  return frames.slice(frames.findLastIndex((frame) => (bytes += frame.length) > LIMITS.syslogTailBytes) + 1);
}
