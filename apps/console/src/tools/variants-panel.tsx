import { Anchor, Button, Code, Modal } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { Link } from 'react-router';
import type { Schemas } from '../api/client.ts';
import { useTenant } from '../api/session.ts';
import { useList } from '../api/use-list.ts';
import { DataTable } from '../ui/data-table.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Panel } from '../ui/panel.tsx';
import { VariantForm } from './variant-form.tsx';

export function VariantsPanel({ tool }: { tool: Schemas['ToolDetail'] }) {
  const { tenant, can, to } = useTenant();
  const { server } = tool;
  const variants = useList('/v1/tenants/{tenant}/servers/{server}/variants', { path: { tenant, server } });
  const [making, { open, close }] = useDisclosure();

  return (
    <Panel
      title="Variants"
      description="This tool under another name, with some arguments frozen. Grant one in its place to narrow what a caller can do."
      actions={
        can('servers:write') && (
          <Button variant="default" onClick={open}>
            Make a variant
          </Button>
        )
      }
    >
      <Loaded query={variants}>
        {(all) => (
          <DataTable
            label="Variants of this tool"
            rows={all.filter((variant) => variant.tool === tool.tool)}
            keyOf={({ name }) => name}
            empty={null}
            columns={[
              {
                title: 'Name',
                cell: ({ name }) => (
                  <Anchor component={Link} to={to('tools', server, name)}>
                    {name}
                  </Anchor>
                ),
              },
              { title: 'Frozen', cell: ({ frozen }) => <Code>{JSON.stringify(frozen)}</Code> },
            ]}
          />
        )}
      </Loaded>
      <Modal title={`A variant of ${tool.tool}`} size="lg" opened={making} onClose={close}>
        <VariantForm tool={tool} onDone={close} />
      </Modal>
    </Panel>
  );
}
