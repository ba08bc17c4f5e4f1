import { useParams, useSearchParams } from 'react-router';
import { useTenant } from '../../api/session.ts';
import { useConnection } from '../../connections/connection.ts';
import { Loaded } from '../../ui/loaded.tsx';
import { Page } from '../../ui/page.tsx';
import { useServer } from '../use-server.ts';
import { ConnectionEditor } from './connection-editor.tsx';

export default function EditConnectionPage() {
  const { to } = useTenant();
  const { name, query } = useServer();
  const { connection = '' } = useParams();
  const [search] = useSearchParams();
  const owner = search.get('owner');
  const storedQuery = useConnection({ server: name, name: connection, owner });
  return (
    <Page
      title={`Edit ${connection}`}
      description={owner ? `A personal connection of ${owner}.` : 'A shared connection.'}
      parent={{ label: name, to: to('servers', name) }}
    >
      <Loaded query={query}>
        {({ value: server }) => (
          <Loaded query={storedQuery}>{(stored) => <ConnectionEditor server={server} stored={stored} />}</Loaded>
        )}
      </Loaded>
    </Page>
  );
}
