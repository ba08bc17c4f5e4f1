import { Button } from '@mantine/core';
import { Link } from 'react-router';
import { useTenant } from '../api/session.ts';
import { useList } from '../api/use-list.ts';
import { Empty } from '../ui/empty.tsx';
import { LoadedTable } from '../ui/loaded-table.tsx';
import { whole } from '../ui/numbers.ts';
import { Page } from '../ui/page.tsx';
import { TextLink } from '../ui/text-link.tsx';
import { Time } from '../ui/time.tsx';
import { lagOf, REFRESH_MS, SinkState } from './sink-status.tsx';
import { SINK_TYPES } from './sink-types.ts';

export default function SinksPage() {
  const { path, to, can } = useTenant();
  const query = useList('/v1/tenants/{tenant}/sinks', { path }, { refetchInterval: REFRESH_MS });
  const add = can('sinks:write') && can('audit:read') && (
    <Button component={Link} to={to('sinks', '_new')}>
      Add a sink
    </Button>
  );
  return (
    <Page
      title="Sinks"
      description="Each delivers the audit log to a receiver, in order and at least once."
      actions={add}
    >
      <LoadedTable
        label="Sinks"
        query={query}
        keyOf={({ name }) => name}
        empty={
          <Empty title="No sinks yet">
            Add one to send the log to a webhook, Splunk, OpenSearch, an OTLP collector or syslog.
          </Empty>
        }
        columns={[
          { title: 'Name', cell: ({ name }) => <TextLink to={to('sinks', name)}>{name}</TextLink> },
          { title: 'Type', wide: true, cell: ({ type }) => SINK_TYPES[type].label },
          { title: 'State', cell: (sink) => <SinkState sink={sink} /> },
          { title: 'Lag', cell: lagOf },
          { title: 'Last delivery', wide: true, cell: ({ status }) => <Time value={status.deliveredAt} /> },
          { title: 'Rejected', wide: true, kind: 'number', cell: ({ status }) => whole(status.rejected) },
        ]}
      />
    </Page>
  );
}
