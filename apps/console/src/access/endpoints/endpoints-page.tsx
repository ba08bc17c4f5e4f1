import { Code } from '@mantine/core';
import { useTenant } from '../../api/session.ts';
import { useList } from '../../api/use-list.ts';
import { Empty } from '../../ui/empty.tsx';
import { LoadedTable } from '../../ui/loaded-table.tsx';
import { ShortList } from '../../ui/short-list.tsx';
import { DescribedLink } from '../access-link.tsx';
import { AccessPage } from '../access-page.tsx';

export default function EndpointsPage() {
  const { path } = useTenant();
  const endpoints = useList('/v1/tenants/{tenant}/endpoints', { path });
  return (
    <AccessPage tab="endpoints" makes="endpoint">
      <LoadedTable
        label="Endpoints"
        query={endpoints}
        keyOf={({ name }) => name}
        empty={<Empty title="No endpoints">An endpoint is an MCP URL that shows a chosen part of your tools.</Empty>}
        columns={[
          { title: 'Endpoint', cell: (row) => <DescribedLink tab="endpoints" {...row} /> },
          { title: 'Tools', cell: ({ tools }) => <ShortList items={tools} /> },
          { title: 'URL', wide: true, cell: ({ url }) => <Code>{url}</Code> },
        ]}
      />
    </AccessPage>
  );
}
