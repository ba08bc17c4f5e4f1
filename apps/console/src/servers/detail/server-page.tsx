import { Alert, Button, List } from '@mantine/core';
import { Link, useNavigate } from 'react-router';
import { api } from '../../api/client.ts';
import { useTenant } from '../../api/session.ts';
import type { Tagged } from '../../api/tagged.ts';
import { useAct } from '../../api/use-act.ts';
import { CodeBlock } from '../../ui/code-block.tsx';
import { confirm } from '../../ui/dialogs.tsx';
import { Facts } from '../../ui/facts.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { counted, duration, whole } from '../../ui/numbers.ts';
import { Page } from '../../ui/page.tsx';
import { Panel } from '../../ui/panel.tsx';
import { TextLink } from '../../ui/text-link.tsx';
import { Time } from '../../ui/time.tsx';
import { ConnectionsPanel } from '../connections/connections-panel.tsx';
import { OAuthClientPanel } from '../connections/oauth-client-panel.tsx';
import { addressOf, REVIEWS, type Server, ServerStatus, TRANSPORTS } from '../server-words.tsx';
import { useServer } from '../use-server.ts';
import { ResourcesAndPromptsPanel } from './resources-and-prompts-panel.tsx';
import { StderrPanel } from './stderr-panel.tsx';
import { SuggestedEffects } from './suggested-effects.tsx';
import { TrustPanel } from './trust-panel.tsx';

export default function ServerPage() {
  const { can, to } = useTenant();
  const { name, query } = useServer();
  const { data } = query;
  return (
    <Page
      title={name}
      parent={{ label: 'Servers', to: to('servers') }}
      description={data?.value.description}
      badge={data && <ServerStatus status={data.value.status} />}
      actions={data && can('servers:write') && <Actions {...data} />}
    >
      <Loaded query={query}>
        {({ value: server }) => (
          <>
            {server.error && (
              <Alert
                color="red"
                title={
                  server.status === 'unauthorized'
                    ? 'The server wants other credentials, or a connection'
                    : 'The server cannot be reached'
                }
              >
                <CodeBlock label="Error">{server.error}</CodeBlock>
              </Alert>
            )}
            {server.heldCount > 0 && (
              <Alert color="yellow" title={`${counted(server.heldCount, 'definition')} held for review`}>
                <TextLink to={`${to('review')}?server=${name}`}>Open the queue</TextLink>
              </Alert>
            )}
            <Details server={server} />
            {server.indexedAt && !server.audited && <TrustPanel server={name} />}
            {!server.command && <ConnectionsPanel server={name} />}
            {server.warnings.length > 0 && (
              <Panel title="Warnings">
                <List size="sm" spacing={4} style={{ overflowWrap: 'anywhere' }}>
                  {server.warnings.map((warning) => (
                    <List.Item key={warning}>{warning}</List.Item>
                  ))}
                </List>
              </Panel>
            )}
            {server.indexedAt && <SuggestedEffects server={server} />}
            <ResourcesAndPromptsPanel server={name} />
            {server.url && <OAuthClientPanel server={name} />}
            {!server.url && can('servers:write') && <StderrPanel name={name} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Details({ server }: { server: Server }) {
  const { to } = useTenant();
  return (
    <Panel title="Details">
      <Facts
        facts={{
          Address: addressOf(server),
          Tools: <TextLink to={`${to('tools')}?server=${server.name}`}>{counted(server.toolCount, 'tool')}</TextLink>,
          Transport: server.transport && TRANSPORTS[server.transport],
          'Protocol revision': server.protocolVersion,
          'Last index': <Time value={server.indexedAt} />,
          Secrets: server.secretNames.join(', ') || null,
          'Other names': server.aliases.join(', ') || null,
          Timeout: duration(server.timeoutMs),
          'Calls at once': whole(server.maxConcurrent),
          'May ask for': ['input', server.sampling && 'sampling', server.roots && 'roots'].filter(Boolean).join(', '),
          Isolation: server.url ? null : server.isolated ? 'Confined' : "None: it has the bridge's rights",
          'Held for review': REVIEWS[server.review],
          'Destructive tools': server.audited
            ? 'Wildcards reach them, as the server is audited'
            : 'Granted only by name or by effect',
        }}
      />
    </Panel>
  );
}

function Actions({ value: { name, command }, etag }: Tagged<Server>) {
  const { tenant, to, isOperator } = useTenant();
  const navigate = useNavigate();
  const path = { tenant, name };
  const reindex = useAct(() => api.POST('/v1/tenants/{tenant}/servers/{name}/reindex', { params: { path } }), {
    done: 'Indexing has begun',
  });
  const remove = useAct(
    () => api.DELETE('/v1/tenants/{tenant}/servers/{name}', { params: { path, header: { 'If-Match': etag } } }),
    { done: `Deleted ${name}`, onDone: () => navigate(to('servers')) },
  );
  const text = 'Its tools, secrets, connections, overrides and variants go with it, and calls to it stop at once.';

  return (
    <>
      <Button variant="default" loading={reindex.isPending} onClick={() => reindex.mutate()}>
        Re-index
      </Button>
      {(!command || isOperator) && (
        <Button variant="default" component={Link} to={to('servers', name, 'edit')}>
          Edit
        </Button>
      )}
      <Button
        variant="light"
        color="red"
        onClick={() => confirm({ title: `Delete ${name}?`, text, verb: 'Delete server', onConfirm: remove.mutate })}
      >
        Delete
      </Button>
    </>
  );
}
