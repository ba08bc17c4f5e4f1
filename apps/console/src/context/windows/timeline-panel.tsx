import { Text } from '@mantine/core';
import { api } from '../../api/client.ts';
import { useTenant } from '../../api/session.ts';
import { usePages } from '../../api/use-pages.ts';
import { RecordLink } from '../../audit/record-link.tsx';
import { DataTable } from '../../ui/data-table.tsx';
import { Empty } from '../../ui/empty.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { MoreButton } from '../../ui/more-button.tsx';
import { whole } from '../../ui/numbers.ts';
import { Panel } from '../../ui/panel.tsx';
import { StatusBadge } from '../../ui/status-badge.tsx';
import { VisibleText } from '../../ui/visible-text.tsx';
import { TimelineChart } from './timeline-chart.tsx';
import { LIVE, type WindowEvent, type WindowSummary } from './window-words.tsx';

const PAGE_EVENTS = 200;

const KINDS = {
  admitted: { label: 'Admitted', color: 'indigo' },
  refused: { label: 'Refused', color: 'red' },
  frozen: { label: 'Froze', color: 'orange' },
  generation: { label: 'Generation', color: 'blue' },
  compacted: { label: 'Compacted', color: 'green' },
  closed: { label: 'Closed', color: 'gray' },
} satisfies Record<WindowEvent['kind'], object>;

export function TimelinePanel({ window: { id, maxTokens } }: { window: WindowSummary }) {
  const { path } = useTenant();
  const query = usePages(
    ['window-events', path, id],
    (cursor, signal) =>
      api.GET('/v1/tenants/{tenant}/windows/{id}/events', {
        params: { path: { ...path, id }, query: { cursor, limit: PAGE_EVENTS } },
        signal,
      }),
    LIVE,
  );
  return (
    <Panel title="Timeline" description={query.hasNextPage && `Its first ${whole(query.data?.length ?? 0)} events.`}>
      <Loaded query={query}>
        {(events) => (
          <>
            <TimelineChart events={events} maxTokens={maxTokens} />
            <EventTable events={events} />
          </>
        )}
      </Loaded>
      <MoreButton query={query}>Show later events</MoreButton>
    </Panel>
  );
}

function EventTable({ events }: { events: readonly WindowEvent[] }) {
  return (
    <DataTable
      label="Events"
      rows={events}
      keyOf={({ seq }) => seq}
      empty={<Empty title="Nothing has asked to enter yet">Each result and document appears here as it does.</Empty>}
      columns={[
        { title: 'Step', wide: true, cell: ({ seq }) => seq },
        {
          title: 'Time',
          wide: true,
          cell: ({ time }) => (
            <time dateTime={time} title={new Date(time).toLocaleString()} style={{ whiteSpace: 'nowrap' }}>
              {new Date(time).toLocaleTimeString('en', { hourCycle: 'h23' })}
            </time>
          ),
        },
        {
          title: 'Event',
          cell: ({ kind }) => <StatusBadge color={KINDS[kind].color}>{KINDS[kind].label}</StatusBadge>,
        },
        { title: 'What', cell: (event) => <Subject event={event} /> },
        { title: 'Tokens', kind: 'number', cell: ({ tokens }) => (tokens === 0 ? null : whole(tokens)) },
        { title: 'Held after', kind: 'number', wide: true, cell: ({ total }) => whole(total) },
      ]}
    />
  );
}

function Subject({ event: { label, reason, admission } }: { event: WindowEvent }) {
  const { can } = useTenant();
  const name = label && <VisibleText text={label} />;
  return (
    <>
      {admission && can('audit:read') ? <RecordLink id={admission}>{name || 'Audit record'}</RecordLink> : name}
      {reason && (
        <Text c="dimmed">
          <VisibleText text={reason} />
        </Text>
      )}
    </>
  );
}
