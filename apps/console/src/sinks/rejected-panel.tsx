import { useInfiniteQuery } from '@tanstack/react-query';
import { api } from '../api/client.ts';
import { useTenant } from '../api/session.ts';
import { RecordLink } from '../audit/record-link.tsx';
import { DataTable } from '../ui/data-table.tsx';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { MoreButton } from '../ui/more-button.tsx';
import { whole } from '../ui/numbers.ts';
import { Panel } from '../ui/panel.tsx';
import { Time } from '../ui/time.tsx';
import type { Sink } from './sink-types.ts';

export function RejectedPanel({ sink: { name, status } }: { sink: Sink }) {
  const { tenant } = useTenant();
  const query = useInfiniteQuery({
    // The key holds the count, so that the list follows the sink's status.
    queryKey: ['rejected', tenant, name, status.rejected],
    queryFn: async ({ pageParam }) =>
      (
        await api.GET('/v1/tenants/{tenant}/sinks/{name}/rejected', {
          params: { path: { tenant, name }, query: { cursor: pageParam } },
        })
      ).data!,
    initialPageParam: 0,
    getNextPageParam: ({ nextCursor }) => (nextCursor === null ? null : Number(nextCursor)),
    placeholderData: (previous) => previous,
  });
  return (
    <Panel
      title="Rejected records"
      description="The receiver would not take these, so the sink went on. A replay that delivers one takes it off the list."
    >
      <Loaded query={query}>
        {({ pages }) => (
          <DataTable
            label="Rejected records"
            rows={pages.flatMap(({ items }) => items)}
            keyOf={({ seq }) => seq}
            empty={<Empty title="None is set aside" />}
            columns={[
              { title: 'Record', cell: ({ seq, id }) => <RecordLink id={id}>{whole(seq)}</RecordLink> },
              { title: 'Kind', wide: true, cell: ({ kind }) => kind },
              { title: 'Reason', cell: ({ reason }) => reason },
              { title: 'When', wide: true, cell: ({ rejectedAt }) => <Time value={rejectedAt} /> },
            ]}
          />
        )}
      </Loaded>
      <MoreButton query={query}>Show more</MoreButton>
    </Panel>
  );
}
