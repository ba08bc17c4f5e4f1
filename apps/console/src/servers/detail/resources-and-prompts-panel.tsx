import { Anchor, Drawer } from '@mantine/core';
import { rest } from '../../api/client.ts';
import { useTenant } from '../../api/session.ts';
import { DefinitionBody } from '../../review/definition-body.tsx';
import { DataTable } from '../../ui/data-table.tsx';
import { Panel } from '../../ui/panel.tsx';
import { Time } from '../../ui/time.tsx';
import { useUrlState } from '../../ui/use-url-state.ts';

const SHOWN = 100;
const KINDS = [
  ['instructions', 'Instructions'],
  ['prompt', 'Prompts'],
  ['template', 'Resource templates'],
  ['resource', 'Resources'],
] as const;

export function ResourcesAndPromptsPanel({ server }: { server: string }) {
  const [opened, setOpened] = useUrlState('definition');
  return (
    <>
      {KINDS.map(([kind, title]) => (
        <KindPanel key={kind} server={server} kind={kind} title={title} onOpen={setOpened} />
      ))}
      <Drawer opened={opened !== ''} onClose={() => setOpened('')} title="As the server gave it">
        {opened && <DefinitionBody id={opened} />}
      </Drawer>
    </>
  );
}

function KindPanel({
  server,
  kind,
  title,
  onOpen,
}: {
  server: string;
  kind: (typeof KINDS)[number][0];
  title: string;
  onOpen: (id: string) => void;
}) {
  const { path } = useTenant();
  const { data } = rest.useQuery('get', '/v1/tenants/{tenant}/definitions', {
    params: { path, query: { server, kind, status: 'approved', limit: SHOWN } },
  });
  if (!data?.items.length) return null;
  return (
    <Panel title={title} description={data.nextCursor && `Only ${SHOWN} are shown.`}>
      <DataTable
        label={title}
        rows={data.items.toSorted((a, b) => a.tool.localeCompare(b.tool))}
        keyOf={({ id }) => id}
        empty={null}
        columns={[
          {
            title: 'Name',
            cell: ({ id, tool }) => (
              <Anchor component="button" ta="left" onClick={() => onOpen(id)} style={{ overflowWrap: 'anywhere' }}>
                {tool}
              </Anchor>
            ),
          },
          { title: 'Since', kind: 'number', cell: ({ createdAt }) => <Time value={createdAt} /> },
        ]}
      />
    </Panel>
  );
}
