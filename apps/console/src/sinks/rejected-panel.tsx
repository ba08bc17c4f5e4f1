import { Anchor, Button } from '@mantine/core';
import { useInfiniteQuery } from '@tanstack/react-query';
import { Link } from 'react-router';
import { api } from '../api/client.ts';
import { useTenant } from '../api/session.ts';
import { DataTable } from '../ui/data-table.tsx';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { whole } from '../ui/numbers.ts';
import { Panel } from '../ui/panel.tsx';
import { Time } from '../ui/time.tsx';
import type { Sink } from './sink-types.ts';

export function RejectedPanel({ sink: { name, status } }: { sink: Sink }) {
  const { tenant, to } = useTenant();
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
              {
                title: 'Record',
                cell: ({ seq, id }) => (
                  <Anchor component={Link} to={`${to('audit')}?id=${id}`}>
                    {whole(seq)}
                  </Anchor>
                ),
              },
              { title: 'Kind', wide: true, cell: ({ kind }) => kind },
              { title: 'Reason', cell: ({ reason }) => reason },
              { title: 'When', wide: true, cell: ({ rejectedAt }) => <Time value={rejectedAt} /> },
            ]}
          />
        )}
      </Loaded>
      {query.hasNextPage && (
        <Button
          variant="default"
          mx="auto"
          loading={query.isFetchingNextPage}
          onClick={() => void query.fetchNextPage()}
        >
          Show more
        </Button>
      )}
    </Panel>
  );
}
