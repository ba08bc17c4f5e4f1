import { Code, Text } from '@mantine/core';
import { useTenant } from '../../api/session.ts';
import { useList } from '../../api/use-list.ts';
import { DataTable } from '../../ui/data-table.tsx';
import { Empty } from '../../ui/empty.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { ShortList } from '../../ui/short-list.tsx';
import { AccessLink } from '../access-link.tsx';
import { AccessPage } from '../access-page.tsx';

export default function EndpointsPage() {
  const { path } = useTenant();
  const endpoints = useList('/v1/tenants/{tenant}/endpoints', { path });
  return (
    <AccessPage tab="endpoints" makes="endpoint">
      <Loaded query={endpoints}>
        {(rows) => (
          <DataTable
            label="Endpoints"
            rows={rows}
            keyOf={({ name }) => name}
            empty={
              <Empty title="No endpoints">An endpoint is an MCP URL that shows a chosen part of your tools.</Empty>
            }
            columns={[
              {
                title: 'Endpoint',
                cell: ({ name, description }) => (
                  <>
                    <AccessLink tab="endpoints" name={name} />
                    <Text c="dimmed" lineClamp={1}>
                      {description}
                    </Text>
                  </>
                ),
              },
              { title: 'Tools', cell: ({ tools }) => <ShortList items={tools} /> },
              { title: 'URL', wide: true, cell: ({ url }) => <Code>{url}</Code> },
            ]}
          />
        )}
      </Loaded>
    </AccessPage>
  );
}
