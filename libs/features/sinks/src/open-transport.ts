import type { SinkTarget } from '@sluice/contracts';
import type { Egress } from '@sluice/egress';
import { openDatadog } from './transports/datadog.ts';
import { openFile } from './transports/file.ts';
import { openOpenSearch } from './transports/opensearch.ts';
import { openOtlp } from './transports/otlp.ts';
import { openS3 } from './transports/s3.ts';
import { openSentinel } from './transports/sentinel.ts';
import { openSplunk } from './transports/splunk.ts';
import { openSyslog } from './transports/syslog.ts';
import type { Transport } from './transports/transport.ts';
import { Webhook } from './transports/webhook.ts';

/** `stream` names one pass of one sink over the log: it is the same for a retry, and another for a replay. */
export function openTransport(target: SinkTarget, egress: Egress, stream: string): Transport {
  switch (target.type) {
    case 'webhook':
      return new Webhook(target, egress, stream);
    case 'splunk':
      return openSplunk(target, egress);
    case 'opensearch':
      return openOpenSearch(target, egress);
    case 'otlp':
      return openOtlp(target, egress);
    case 's3':
      return openS3(target, egress);
    case 'sentinel':
      return openSentinel(target, egress);
    case 'datadog':
      return openDatadog(target, egress);
    case 'syslog':
      return openSyslog(target, egress);
    case 'file':
      return openFile(target);
  }
}
