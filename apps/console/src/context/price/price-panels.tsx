import { Card, SimpleGrid, Text } from '@mantine/core';
import { AccessLink } from '../../access/access-link.tsx';
import type { Schemas } from '../../api/client.ts';
import { useTenant } from '../../api/session.ts';
import { DataTable } from '../../ui/data-table.tsx';
import { Empty } from '../../ui/empty.tsx';
import { counted, whole } from '../../ui/numbers.ts';
import { Panel } from '../../ui/panel.tsx';
import { TextLink } from '../../ui/text-link.tsx';
import type { Monthly } from './rate.ts';

type Props<Part extends keyof Schemas['CatalogPrice']> = Pick<Schemas['CatalogPrice'], Part> & { monthly: Monthly };

export function CatalogPanel({ catalog: { tools, tokens, collapsed, listedTokens }, monthly }: Props<'catalog'>) {
  const ways = [
    { label: 'Every tool listed', sent: tokens, price: monthly.uncached },
    { label: 'With caching', sent: tokens, price: monthly.cached },
    { label: 'With collapse', sent: listedTokens, price: monthly.uncached },
    { label: 'With both', sent: listedTokens, price: monthly.cached },
  ];
  return (
    <Panel
      title="The whole catalog, a month"
      description={`${counted(tools, 'tool')}, and Sluice's own. ${
        collapsed
          ? 'Under collapse a model searches for tools, and what it finds costs tokens that are not counted here.'
          : "That is within the tenant's thresholds, so collapse changes nothing."
      }`}
    >
      <SimpleGrid cols={{ base: 2, md: 4 }} spacing="sm">
        {ways.map(({ label, sent, price }) => (
          <Card key={label} p="sm" role="group" aria-label={label}>
            <Text size="xs" c="dimmed">
              {label}
            </Text>
            <Text fz={{ base: 18, sm: 22 }} fw={600}>
              {price(sent)}
            </Text>
            <Text size="xs" c="dimmed">
              {counted(sent, 'token')} a request
            </Text>
          </Card>
        ))}
      </SimpleGrid>
    </Panel>
  );
}

export function ServersPanel({ servers, monthly }: Props<'servers'>) {
  const { to } = useTenant();
  return (
    <Panel title="By server" description="What each adds to a list in full. It adds nothing to a collapsed one.">
      <DataTable
        label="Price by server"
        rows={servers}
        keyOf={({ name }) => name}
        empty={null}
        columns={[
          {
            title: 'Server',
            cell: ({ name }) => (
              <TextLink to={to('servers', name)} fw={500}>
                {name}
              </TextLink>
            ),
          },
          { title: 'Tools', kind: 'number', wide: true, cell: ({ tools }) => whole(tools) },
          { title: 'Tokens', kind: 'number', cell: ({ tokens }) => whole(tokens) },
          { title: 'A month', kind: 'number', cell: ({ tokens }) => monthly.uncached(tokens) },
          { title: 'With caching', kind: 'number', wide: true, cell: ({ tokens }) => monthly.cached(tokens) },
        ]}
      />
    </Panel>
  );
}

export function RolesPanel({ roles, monthly }: Props<'roles'>) {
  return (
    <Panel title="By role" description="If all the requests came from holders of that role alone.">
      <DataTable
        label="Price by role"
        rows={roles}
        keyOf={({ name }) => name}
        empty={<Empty title="No roles" />}
        columns={[
          { title: 'Role', cell: ({ name }) => <AccessLink tab="roles" name={name} /> },
          { title: 'Tools', kind: 'number', wide: true, cell: ({ tools }) => whole(tools) },
          { title: 'Tokens', kind: 'number', wide: true, cell: ({ tokens }) => whole(tokens) },
          {
            title: 'Collapsed to',
            kind: 'number',
            wide: true,
            cell: ({ collapsed, listedTokens }) => (collapsed ? whole(listedTokens) : 'Not collapsed'),
          },
          { title: 'A month', kind: 'number', cell: ({ tokens }) => monthly.uncached(tokens) },
          { title: 'With caching', kind: 'number', wide: true, cell: ({ tokens }) => monthly.cached(tokens) },
          {
            title: 'With collapse',
            kind: 'number',
            wide: true,
            cell: ({ listedTokens }) => monthly.uncached(listedTokens),
          },
          { title: 'With both', kind: 'number', cell: ({ listedTokens }) => monthly.cached(listedTokens) },
        ]}
      />
    </Panel>
  );
}
