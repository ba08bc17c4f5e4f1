import { Text } from '@mantine/core';
import { rest } from '../../api/client.ts';
import { useTenant } from '../../api/session.ts';
import { CodeBlock } from '../../ui/code-block.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { Panel } from '../../ui/panel.tsx';
import { Time } from '../../ui/time.tsx';

export function StderrPanel({ name }: { name: string }) {
  const { tenant } = useTenant();
  const stderr = rest.useQuery(
    'get',
    '/v1/tenants/{tenant}/servers/{name}/stderr',
    { params: { path: { tenant, name } } },
    { refetchInterval: 3000 },
  );
  return (
    <Panel
      title="Standard error"
      description="From the process that wrote last, with secrets masked."
      actions={<Time value={stderr.data?.writtenAt} otherwise="" />}
    >
      <Loaded query={stderr}>
        {({ text }) =>
          text ? <CodeBlock label="Recent output">{text}</CodeBlock> : <Text>Nothing has been written lately.</Text>
        }
      </Loaded>
    </Panel>
  );
}
