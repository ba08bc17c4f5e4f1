import { Text } from '@mantine/core';
import { useTenant } from '../../api/session.ts';
import { useList } from '../../api/use-list.ts';
import { DataTable } from '../../ui/data-table.tsx';
import { Empty } from '../../ui/empty.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { ShortList } from '../../ui/short-list.tsx';
import { AccessLink } from '../access-link.tsx';
import { AccessPage } from '../access-page.tsx';

export default function RolesPage() {
  const { path } = useTenant();
  const roles = useList('/v1/tenants/{tenant}/roles', { path });
  const principals = useList('/v1/tenants/{tenant}/principals', { path }).data;
  return (
    <AccessPage tab="roles" makes="role">
      <Loaded query={roles}>
        {(rows) => (
          <DataTable
            label="Roles"
            rows={rows}
            keyOf={({ name }) => name}
            empty={
              <Empty title="No roles">
                A role says which tools its holders may use. Nothing is allowed without one.
              </Empty>
            }
            columns={[
              {
                title: 'Role',
                cell: ({ name, description }) => (
                  <>
                    <AccessLink tab="roles" name={name} />
                    <Text c="dimmed" lineClamp={1}>
                      {description}
                    </Text>
                  </>
                ),
              },
              { title: 'Grants', cell: ({ grants }) => <ShortList items={grants.flatMap(({ tools }) => tools)} /> },
              { title: 'Denies', wide: true, cell: ({ deny }) => <ShortList items={deny} /> },
              { title: 'Permissions', wide: true, cell: ({ permissions }) => <ShortList items={permissions} /> },
              {
                title: 'Holders',
                kind: 'number',
                cell: ({ name }) => principals?.filter((each) => each.roles.includes(name)).length,
              },
            ]}
          />
        )}
      </Loaded>
    </AccessPage>
  );
}
