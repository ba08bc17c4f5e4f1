import { useTenant } from '../../api/session.ts';
import { Loaded } from '../../ui/loaded.tsx';
import { Page } from '../../ui/page.tsx';
import { useServer } from '../use-server.ts';
import { ConnectionEditor } from './connection-editor.tsx';

export default function NewConnectionPage() {
  const { to } = useTenant();
  const { name, query } = useServer();
  return (
    <Page
      title="Add a shared connection"
      description="Everyone who is granted this server's tools may use it, unless their grant lists other connections."
      parent={{ label: name, to: to('servers', name) }}
    >
      <Loaded query={query}>{({ value: server }) => <ConnectionEditor server={server} />}</Loaded>
    </Page>
  );
}
