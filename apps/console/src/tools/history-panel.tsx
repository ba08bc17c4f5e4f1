import { Badge, Button, Code, Drawer } from '@mantine/core';
import { Link } from 'react-router';
import { rest } from '../api/client.ts';
import { useTenant } from '../api/session.ts';
import { useList } from '../api/use-list.ts';
import { CodeBlock } from '../ui/code-block.tsx';
import { DataTable } from '../ui/data-table.tsx';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Panel } from '../ui/panel.tsx';
import { Time } from '../ui/time.tsx';
import { useUrlState } from '../ui/use-url-state.ts';

const STATUSES = {
  approved: ['green', 'Current'],
  superseded: ['gray', 'Earlier'],
  held: ['yellow', 'Held'],
  rejected: ['red', 'Rejected'],
} as const;

export function HistoryPanel(query: { server: string; tool: string }) {
  const { path, to } = useTenant();
  const [opened, open] = useUrlState('definition');
  return (
    <Panel title="History" description="Each version that the server has listed.">
      <Loaded query={useList('/v1/tenants/{tenant}/definitions', { path, query: { ...query, kind: 'tool' } })}>
        {(definitions) => (
          <DataTable
            label="Versions"
            rows={definitions.toSorted((a, b) => b.createdAt.localeCompare(a.createdAt))}
            keyOf={({ id }) => id}
            empty={<Empty title="No versions" />}
            columns={[
              { title: 'Hash', wide: true, cell: ({ hash }) => <Code>{hash.slice(0, 12)}</Code> },
              {
                title: 'Status',
                cell: ({ status }) => <Badge color={STATUSES[status][0]}>{STATUSES[status][1]}</Badge>,
              },
              { title: 'First seen', cell: ({ createdAt }) => <Time value={createdAt} /> },
              {
                title: 'Actions',
                kind: 'actions',
                cell: ({ id, status }) =>
                  status === 'held' || status === 'rejected' ? (
                    <Button variant="default" size="compact-sm" component={Link} to={to('review', id)}>
                      Review
                    </Button>
                  ) : (
                    <Button variant="default" size="compact-sm" onClick={() => open(id)}>
                      View
                    </Button>
                  ),
              },
            ]}
          />
        )}
      </Loaded>
      <Drawer title="As the server listed it" opened={opened !== ''} onClose={() => open(null)}>
        {opened && <Body id={opened} />}
      </Drawer>
    </Panel>
  );
}

function Body({ id }: { id: string }) {
  const { tenant } = useTenant();
  const definition = rest.useQuery('get', '/v1/tenants/{tenant}/definitions/{id}', {
    params: { path: { tenant, id } },
  });
  return (
    <Loaded query={definition}>
      {({ body }) => <CodeBlock label="Definition">{JSON.stringify(body, null, 2)}</CodeBlock>}
    </Loaded>
  );
}
