import { Button, Text } from '@mantine/core';
import { Link } from 'react-router';
import { useTenant } from '../api/session.ts';
import { useList } from '../api/use-list.ts';
import { ConnectionTable } from '../connections/connection-table.tsx';
import { Empty } from '../ui/empty.tsx';
import { LoadedTable } from '../ui/loaded-table.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { Panel } from '../ui/panel.tsx';
import { usePlaces } from './use-places.ts';

export default function AccountsPage() {
  const { path } = useTenant();
  const placesOf = usePlaces(false);
  const connections = useList('/v1/tenants/{tenant}/me/connections', { path }, { refetchInterval: 2000 });
  return (
    <Page title="My accounts" description="Your own accounts on servers. Nobody else's calls can use them.">
      <Loaded query={connections}>
        {(rows) => (
          <ConnectionTable
            label="My accounts"
            rows={rows}
            detailOf={({ server, name }) => `${server} · ${name}`}
            placesOf={placesOf}
            empty={<Empty title="No accounts yet">Connect one, and your calls to that server run as you.</Empty>}
          />
        )}
      </Loaded>
      <ServersPanel />
    </Page>
  );
}

function ServersPanel() {
  const { path, to } = useTenant();
  return (
    <Panel title="Servers" description="You may have several accounts on each.">
      <LoadedTable
        label="Servers that take accounts"
        query={useList('/v1/tenants/{tenant}/me/servers', { path })}
        keyOf={({ name }) => name}
        empty={
          <Empty title="No server takes an account of yours">
            One of your roles must reach the server, and it must allow personal connections. The operator has no
            accounts, nor has a person who signed in with a key that someone else made.
          </Empty>
        }
        columns={[
          {
            title: 'Server',
            cell: ({ name, description, host }) => (
              <>
                <Text fw={500}>{name}</Text>
                <Text c="dimmed" size="xs" lineClamp={2}>
                  {description || host}
                </Text>
              </>
            ),
          },
          {
            title: 'Actions',
            kind: 'actions',
            cell: ({ name }) => (
              <Button
                component={Link}
                to={to('accounts', '_new', name)}
                variant="default"
                size="xs"
                aria-label={`Add an account on ${name}`}
              >
                Add an account
              </Button>
            ),
          },
        ]}
      />
    </Panel>
  );
}
