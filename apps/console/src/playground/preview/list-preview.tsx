import { Button, Text } from '@mantine/core';
import { useState } from 'react';
import type { Viewpoint } from '../../access/fields/viewpoint.tsx';
import { rest } from '../../api/client.ts';
import { useTenant } from '../../api/session.ts';
import { DataTable } from '../../ui/data-table.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { compact, counted, whole } from '../../ui/numbers.ts';
import { Panel } from '../../ui/panel.tsx';

const STEP = 100;

export function ListPreview({ viewpoint }: { viewpoint: Viewpoint }) {
  const { path } = useTenant();
  const [shown, setShown] = useState(STEP);
  const list = rest.useQuery('post', '/v1/tenants/{tenant}/previews/list', { params: { path }, body: viewpoint });
  return (
    <Panel title="Its list">
      <Loaded query={list}>
        {({ collapsed, tokens, savedTokens, usableTools, tools }) => (
          <>
            <Text>
              {counted(tools.length, 'tool')} in {counted(tokens, 'token')}.{' '}
              {collapsed
                ? `Collapsed: search reaches ${counted(usableTools, 'connected tool')}, which saves about ${compact(savedTokens)} tokens.`
                : `Not collapsed: it has ${counted(usableTools, 'connected tool')}.`}
            </Text>
            <DataTable
              label="Listed tools"
              rows={tools.slice(0, shown)}
              keyOf={({ name }) => name}
              empty={null}
              columns={[
                { title: 'Tool', cell: ({ name }) => name },
                { title: 'Effect', wide: true, cell: ({ effect }) => effect },
                { title: 'Tokens', kind: 'number', cell: (tool) => whole(tool.tokens) },
              ]}
            />
            {tools.length > shown && (
              <Button variant="default" onClick={() => setShown(shown + STEP)}>
                Show more
              </Button>
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}
