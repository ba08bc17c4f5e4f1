import { Select, Text } from '@mantine/core';
import { useTenant } from '../api/session.ts';
import { useList } from '../api/use-list.ts';
import { Page } from '../ui/page.tsx';
import { Panel } from '../ui/panel.tsx';
import { TextLink } from '../ui/text-link.tsx';
import { useUrlState } from '../ui/use-url-state.ts';
import { KEY_PLACEHOLDER } from './clients.ts';
import { Snippets } from './snippets.tsx';

export default function ConnectPage() {
  const { path, can, to } = useTenant();
  const [endpoint, setEndpoint] = useUrlState('endpoint');
  const endpoints = useList('/v1/tenants/{tenant}/endpoints', { path }, { enabled: can('config:read') }).data ?? [];
  const picker = (
    <Select
      aria-label="Endpoint"
      allowDeselect={false}
      value={endpoint}
      onChange={setEndpoint}
      data={[{ value: '', label: 'All my tools' }, ...endpoints.map(({ name }) => name)]}
    />
  );

  return (
    <Page
      title="Connect"
      description="Point any MCP client at Sluice. It sees the tools that its key allows."
      actions={endpoints.length > 0 && picker}
    >
      <Panel title="Your client">
        <Snippets endpoint={endpoint} secret={KEY_PLACEHOLDER} />
        <Text c="dimmed">
          Put a key in the place of {KEY_PLACEHOLDER}.{' '}
          {can('access:write') ? (
            <TextLink to={to('access', 'principals')}>Make one for a principal</TextLink>
          ) : (
            'An administrator can make you one.'
          )}
        </Text>
      </Panel>
    </Page>
  );
}
