import { Stack, Tabs, Text } from '@mantine/core';
import { useSession, useTenant } from '../api/session.ts';
import { CodeBlock } from '../ui/code-block.tsx';
import { useUrlState } from '../ui/use-url-state.ts';
import { CLIENTS, KEY_PLACEHOLDER } from './clients.ts';

export function Snippets({ endpoint, secret = KEY_PLACEHOLDER }: { endpoint?: string; secret?: string }) {
  const { publicUrl } = useSession();
  const { tenant } = useTenant();
  const [client, setClient] = useUrlState('client', 'claude-code');
  const url = [publicUrl, 'mcp', tenant, endpoint && encodeURIComponent(endpoint)].filter(Boolean).join('/');

  return (
    <Tabs value={client} onChange={setClient} keepMounted={false}>
      <Tabs.List>
        {Object.entries(CLIENTS).map(([name, { label }]) => (
          <Tabs.Tab key={name} value={name}>
            {label}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {Object.entries(CLIENTS).map(([name, { label, where, snippet }]) => (
        <Tabs.Panel key={name} value={name} pt="sm">
          <Stack gap="xs">
            <Text>{where}</Text>
            <CodeBlock label={`${label} snippet`}>{snippet(url, `Bearer ${secret}`)}</CodeBlock>
          </Stack>
        </Tabs.Panel>
      ))}
    </Tabs>
  );
}
