import { Button } from '@mantine/core';
import { Link } from 'react-router';
import { useTenant } from '../../api/session.ts';
import { useList } from '../../api/use-list.ts';
import { ConnectionTable } from '../../connections/connection-table.tsx';
import type { Connection } from '../../connections/connection.ts';
import { Empty } from '../../ui/empty.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { Panel } from '../../ui/panel.tsx';

export function ConnectionsPanel({ server }: { server: string }) {
  const { tenant, can, to } = useTenant();
  const connections = useList(
    '/v1/tenants/{tenant}/servers/{server}/connections',
    { path: { tenant, server } },
    { refetchInterval: 2000 },
  );
  const here = to('servers', server);
  const placesOf = ({ name, owner }: Connection) => ({
    edit: to('servers', server, 'connections', name) + (owner ? `?owner=${owner}` : ''),
    done: here,
    back: here,
  });
  const add = can('servers:write') && (
    <Button variant="default" size="xs" component={Link} to={to('servers', server, 'connections', '_new')}>
      Add a shared connection
    </Button>
  );
  return (
    <Panel
      title="Connections"
      description="The accounts that calls run as. Roles say who may use a shared one."
      actions={add}
    >
      <Loaded query={connections}>
        {(rows) => (
          <ConnectionTable
            label="Connections"
            rows={rows.toSorted((one, other) => (one.owner ?? '').localeCompare(other.owner ?? ''))}
            detailOf={({ name, owner }) => `${name} · ${owner ? `${owner}'s own` : 'shared'}`}
            placesOf={placesOf}
            empty={
              <Empty title="No connections">
                People add their own under My accounts, or by a link that their chat gives them.
              </Empty>
            }
          />
        )}
      </Loaded>
    </Panel>
  );
}
