import { Alert } from '@mantine/core';
import { useParams } from 'react-router';
import { useSession, useTenant } from '../api/session.ts';
import { ConnectionTable } from '../connections/connection-table.tsx';
import { useConnection } from '../connections/connection.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { usePlaces } from './use-places.ts';

const OUTCOMES = {
  indexing: ['blue', 'Checking your account', 'Sluice is asking the server for its tools.'],
  ready: [
    'green',
    'Your account is connected',
    'Close this tab and go back to the chat. If it has stopped, ask it to try again.',
  ],
  unreachable: ['red', 'The server cannot be reached', 'Your account is saved, and Sluice keeps trying.'],
  unauthorized: ['orange', 'Your account is not connected yet', 'Sign in, or edit its credentials.'],
} as const;

export default function ConnectedPage() {
  const { to } = useTenant();
  const { server = '', name = '' } = useParams();
  const placesOf = usePlaces(true);
  const query = useConnection({ server, name, owner: useSession().name }, 1000);
  return (
    <Page title={`Connect to ${server}`} parent={{ label: 'My accounts', to: to('accounts') }}>
      <Loaded query={query}>
        {({ value: connection }) => {
          const [color, title, text] = OUTCOMES[connection.status];
          return (
            <>
              <Alert color={color} title={title}>
                {text}
              </Alert>
              <ConnectionTable
                label="Account"
                rows={[connection]}
                detailOf={() => name}
                placesOf={placesOf}
                empty={null}
              />
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
