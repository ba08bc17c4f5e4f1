import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { type Column, DataTable } from '../ui/data-table.tsx';
import { whole } from '../ui/numbers.ts';
import { ConnectionActions, type Places } from './connection-actions.tsx';
import { ConnectionStatus } from './connection-status.tsx';
import type { Connection } from './connection.ts';

interface ConnectionTableProps {
  readonly label: string;
  readonly rows: readonly Connection[];
  /** What tells one row from another of the same label. */
  readonly detailOf: (connection: Connection) => string;
  readonly placesOf: (connection: Connection) => Places;
  readonly empty: ReactNode;
}

const GRANTS = {
  authorization_code: 'OAuth sign-in',
  client_credentials: 'Client credentials',
  jwt_bearer: 'JWT assertion',
  enterprise: 'Enterprise-managed',
};

function methodOf(connection: Connection): string {
  if (!connection.oauth) return connection.secretNames.join(', ') || 'None';
  return GRANTS[connection.oauth.grant];
}

export function ConnectionTable({ detailOf, placesOf, ...table }: ConnectionTableProps) {
  const columns: Column<Connection>[] = [
    {
      title: 'Account',
      cell: (connection) => (
        <>
          <Text fw={500}>{connection.label}</Text>
          <Text c="dimmed" size="xs">
            {detailOf(connection)}
          </Text>
        </>
      ),
    },
    {
      title: 'Status',
      cell: (connection) => (
        <Stack gap={2} align="flex-start">
          <ConnectionStatus connection={connection} />
          {connection.error && (
            <Text c="dimmed" size="xs" maw={320} lineClamp={2} title={connection.error} visibleFrom="sm">
              {connection.error}
            </Text>
          )}
        </Stack>
      ),
    },
    { title: 'Credentials', wide: true, cell: methodOf },
    { title: 'Tools', wide: true, kind: 'number', cell: ({ toolCount }) => whole(toolCount) },
    {
      title: 'Actions',
      kind: 'actions',
      cell: (connection) => <ConnectionActions connection={connection} places={placesOf(connection)} />,
    },
  ];
  return (
    <DataTable {...table} keyOf={({ server, owner, name }) => [server, owner, name].join('/')} columns={columns} />
  );
}
