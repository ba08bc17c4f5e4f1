import { useTenant } from '../../api/session.ts';
import { useList } from '../../api/use-list.ts';
import { Empty } from '../../ui/empty.tsx';
import { LoadedTable } from '../../ui/loaded-table.tsx';
import { ShortList } from '../../ui/short-list.tsx';
import { DescribedLink } from '../access-link.tsx';
import { AccessPage } from '../access-page.tsx';

export default function ScopesPage() {
  const { path } = useTenant();
  const scopes = useList('/v1/tenants/{tenant}/scopes', { path });
  return (
    <AccessPage tab="scopes" makes="scope">
      <LoadedTable
        label="Scopes"
        query={scopes}
        keyOf={({ name }) => name}
        empty={<Empty title="No scopes">A scope narrows one key to a part of what its principal may do.</Empty>}
        columns={[
          { title: 'Scope', cell: (row) => <DescribedLink tab="scopes" {...row} /> },
          { title: 'Tools', cell: ({ tools }) => <ShortList items={tools} /> },
          {
            title: 'Effects',
            wide: true,
            cell: ({ effects }) => <ShortList items={effects} otherwise={effects ? 'None' : 'Any'} />,
          },
          { title: 'Permissions', wide: true, cell: ({ permissions }) => <ShortList items={permissions} /> },
        ]}
      />
    </AccessPage>
  );
}
