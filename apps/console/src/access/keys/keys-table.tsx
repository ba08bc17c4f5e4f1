import type { Schemas } from '../../api/client.ts';
import { useTenant } from '../../api/session.ts';
import { useList } from '../../api/use-list.ts';
import type { Column } from '../../ui/data-table.tsx';
import { Empty } from '../../ui/empty.tsx';
import { LoadedTable } from '../../ui/loaded-table.tsx';
import { ShortList } from '../../ui/short-list.tsx';
import { Time } from '../../ui/time.tsx';
import { AccessLink } from '../access-link.tsx';
import { RevokeKey } from './revoke-key.tsx';
import { titleOf } from './title.ts';

const DETAILS: Column<Schemas['Key']>[] = [
  { title: 'Principal', cell: ({ principal }) => <AccessLink tab="principals" name={principal} /> },
  {
    title: 'Scopes',
    wide: true,
    cell: ({ scopes }) => <ShortList items={scopes} otherwise={scopes ? 'None' : 'Not narrowed'} />,
  },
  { title: 'Endpoint', wide: true, cell: ({ endpoint }) => endpoint ?? 'Any' },
  { title: 'Expires', wide: true, cell: ({ expiresAt }) => <Time value={expiresAt} /> },
];

export function KeysTable({ principal }: { principal?: string }) {
  const { path } = useTenant();
  const keys = useList('/v1/tenants/{tenant}/keys', { path });
  return (
    <LoadedTable
      label="Keys"
      query={keys}
      select={(all) => all.filter((key) => !principal || key.principal === principal)}
      keyOf={({ id }) => id}
      empty={<Empty title="No keys">A client needs one to connect.</Empty>}
      columns={[
        { title: 'Key', cell: (key) => <AccessLink tab="keys" name={key.id} label={titleOf(key)} /> },
        ...(principal ? [] : DETAILS),
        { title: 'Last used', wide: true, cell: ({ lastUsedAt }) => <Time value={lastUsedAt} /> },
        { title: 'Actions', kind: 'actions', cell: (key) => <RevokeKey of={key} /> },
      ]}
    />
  );
}
