import { Button, Code, Modal } from '@mantine/core';
import { useState } from 'react';
import type { Schemas } from '../api/client.ts';
import { useTenant } from '../api/session.ts';
import { useList } from '../api/use-list.ts';
import { LoadedTable } from '../ui/loaded-table.tsx';
import { Panel } from '../ui/panel.tsx';
import { TextLink } from '../ui/text-link.tsx';
import { ToolStatus } from './tool-status.tsx';
import { VariantForm } from './variant-form.tsx';

/** The browser has rounded such a number, so saving would pin another one. */
function hasLongNumber(value: unknown): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  return typeof value === 'object' && value !== null && Object.values(value).some(hasLongNumber);
}

export function VariantsPanel({ tool }: { tool: Schemas['ToolDetail'] }) {
  const { tenant, can, to } = useTenant();
  const { server } = tool;
  const variants = useList('/v1/tenants/{tenant}/servers/{server}/variants', { path: { tenant, server } });
  const [editing, setEditing] = useState<Schemas['Variant'] | 'new'>();
  const close = () => setEditing(undefined);

  return (
    <Panel
      title="Variants"
      description="This tool under another name, with some arguments frozen. Grant one in its place to narrow what a caller can do."
      actions={
        can('servers:write') && (
          <Button variant="default" onClick={() => setEditing('new')}>
            Make a variant
          </Button>
        )
      }
    >
      <LoadedTable
        label="Variants of this tool"
        query={variants}
        select={(all) => all.filter((variant) => variant.tool === tool.tool)}
        keyOf={({ name }) => name}
        empty={null}
        columns={[
          { title: 'Name', cell: ({ name }) => <TextLink to={to('tools', server, name)}>{name}</TextLink> },
          { title: 'Frozen', cell: ({ frozen }) => <Code>{JSON.stringify(frozen)}</Code> },
          { title: 'Callers see', cell: ({ show }) => show?.join(', ') || 'No value' },
          {
            title: 'Status',
            cell: ({ status, reason }) =>
              status === 'stopped' ? (
                <>
                  <ToolStatus status={status} /> {reason}
                </>
              ) : (
                <ToolStatus status={status === 'ready' ? 'approved' : 'held'} />
              ),
          },
          {
            title: 'Actions',
            cell: (variant) =>
              can('servers:write') &&
              (hasLongNumber(variant.frozen) ? (
                'Edit it over REST, which keeps every digit.'
              ) : (
                <Button
                  variant="subtle"
                  size="compact-sm"
                  aria-label={`Edit ${variant.name}`}
                  onClick={() => setEditing(variant)}
                >
                  Edit
                </Button>
              )),
          },
        ]}
      />
      <Modal title={`A variant of ${tool.tool}`} size="lg" opened={editing !== undefined} onClose={close}>
        <VariantForm tool={tool} variant={editing === 'new' ? undefined : editing} onDone={close} />
      </Modal>
    </Panel>
  );
}
