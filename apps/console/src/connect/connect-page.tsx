import { Alert, Select, Text } from '@mantine/core';

import { useSession, useTenant } from '../api/session.ts';
import { useList } from '../api/use-list.ts';
import { CodeBlock } from '../ui/code-block.tsx';
import { Page } from '../ui/page.tsx';
import { Panel } from '../ui/panel.tsx';
import { useUrlState } from '../ui/use-url-state.ts';
import { BorrowedKeyAlert } from './borrowed-key-alert.tsx';
import { KeyPanel } from './key-panel.tsx';
import { Snippets } from './snippets.tsx';
import { useMcpUrl } from './use-mcp-url.ts';

export default function ConnectPage() {
  const { path, can, isOperator } = useTenant();
  const { ownsAccounts } = useSession();
  const [endpoint, setEndpoint] = useUrlState('endpoint');
  const [sentFor] = useUrlState('for');
  const url = useMcpUrl(endpoint);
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
      description="Any MCP client can use the tools that your roles allow."
      actions={endpoints.length > 0 && picker}
    >
      {sentFor && (
        <Alert title="Your chat needs an account of your own">
          Its client holds a key that someone else made, which can use none. Remove Sluice from the client, and add it
          again in either way below. The chat then asks for the account, if you have not connected it yet.
        </Alert>
      )}
      {!ownsAccounts && !isOperator && <BorrowedKeyAlert />}
      <Panel title="Paste this URL into your client, and sign in">
        <CodeBlock label="MCP URL">{url}</CodeBlock>
        {isOperator && (
          <Text c="dimmed">The operator can’t sign a client in. Do that as one of the tenant’s principals.</Text>
        )}
        <Snippets endpoint={endpoint} />
      </Panel>
      <KeyPanel key={endpoint} endpoint={endpoint} />
    </Page>
  );
}
