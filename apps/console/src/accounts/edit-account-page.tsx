import { useParams, useSearchParams } from 'react-router';
import { useSession, useTenant } from '../api/session.ts';
import { ConnectionForm } from '../connections/connection-form.tsx';
import { useConnection } from '../connections/connection.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { OpenServer } from './open-server.tsx';
import { usePlaces } from './use-places.ts';

export default function EditAccountPage() {
  const { to } = useTenant();
  const { server = '', name = '' } = useParams();
  const [search] = useSearchParams();
  const owner = useSession().name;
  const placesOf = usePlaces(search.has('chat'));
  const query = useConnection({ server, name, owner });
  return (
    <Page title={`Edit ${name}`} parent={{ label: 'My accounts', to: to('accounts') }}>
      <OpenServer name={server}>
        {(open) => (
          <Loaded query={query}>
            {(stored) => <ConnectionForm server={open} owner={owner} stored={stored} onwardOf={placesOf} />}
          </Loaded>
        )}
      </OpenServer>
    </Page>
  );
}
