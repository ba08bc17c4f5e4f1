import { api } from '../api/client.ts';
import { useTenant } from '../api/session.ts';
import { useList } from '../api/use-list.ts';
import { RevokeButton } from '../forms/revoke-button.tsx';
import { Empty } from '../ui/empty.tsx';
import { LoadedTable } from '../ui/loaded-table.tsx';
import { Panel } from '../ui/panel.tsx';
import { Time } from '../ui/time.tsx';

export function OwnKeysPanel() {
  const { path } = useTenant();
  return (
    <Panel title="Keys" description="Those that you made for your own clients.">
      <LoadedTable
        label="Keys"
        query={useList('/v1/tenants/{tenant}/me/keys', { path })}
        keyOf={({ id }) => id}
        empty={<Empty title="No keys">The Connect page makes one, for a client that can’t sign in.</Empty>}
        columns={[
          { title: 'Key', cell: ({ label }) => <bdi>{label ?? 'Unlabelled'}</bdi> },
          { title: 'Expires', wide: true, cell: ({ expiresAt }) => <Time value={expiresAt} /> },
          { title: 'Last used', wide: true, cell: ({ lastUsedAt }) => <Time value={lastUsedAt} /> },
          {
            title: 'Actions',
            kind: 'actions',
            cell: ({ id, label }) => (
              <RevokeButton
                what={label ? `the key ${label}` : 'this key'}
                loss="Its next call is refused."
                act={() => api.DELETE('/v1/tenants/{tenant}/me/keys/{id}', { params: { path: { ...path, id } } })}
              />
            ),
          },
        ]}
      />
    </Panel>
  );
}
