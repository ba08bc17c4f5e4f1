import { Text } from '@mantine/core';
import { useTenant } from '../../api/session.ts';
import { useList } from '../../api/use-list.ts';
import { DataTable } from '../../ui/data-table.tsx';
import { Empty } from '../../ui/empty.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { ShortList } from '../../ui/short-list.tsx';
import { AccessLink } from '../access-link.tsx';
import { AccessPage } from '../access-page.tsx';

export default function ScopesPage() {
  const { path } = useTenant();
  const scopes = useList('/v1/tenants/{tenant}/scopes', { path });
  return (
    <AccessPage tab="scopes" makes="scope">
      <Loaded query={scopes}>
        {(rows) => (
          <DataTable
            label="Scopes"
            rows={rows}
            keyOf={({ name }) => name}
            empty={<Empty title="No scopes">A scope narrows one key to a part of what its principal may do.</Empty>}
            columns={[
              {
                title: 'Scope',
                cell: ({ name, description }) => (
                  <>
                    <AccessLink tab="scopes" name={name} />
                    <Text c="dimmed" lineClamp={1}>
                      {description}
                    </Text>
                  </>
                ),
              },
              { title: 'Tools', cell: ({ tools }) => <ShortList items={tools} /> },
              {
                title: 'Effects',
                wide: true,
                cell: ({ effects }) => <ShortList items={effects} otherwise={effects ? 'None' : 'Any'} />,
              },
              { title: 'Permissions', wide: true, cell: ({ permissions }) => <ShortList items={permissions} /> },
            ]}
          />
        )}
      </Loaded>
    </AccessPage>
  );
}
