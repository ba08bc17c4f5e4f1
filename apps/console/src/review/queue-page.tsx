import { useTenant } from '../api/session.ts';
import { useList } from '../api/use-list.ts';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { TextLink } from '../ui/text-link.tsx';
import { useUrlState } from '../ui/use-url-state.ts';
import { ServerQueue } from './server-queue.tsx';

export default function QueuePage() {
  const { path, to } = useTenant();
  const [only] = useUrlState('server');
  // The queue is not polled, since a row that changed under the reviewer's eyes would be approved unseen.
  const held = useList('/v1/tenants/{tenant}/definitions', {
    path,
    query: { status: 'held', server: only || undefined },
  });
  return (
    <Page
      title="Review"
      description="What servers have added or changed. No model reads it until it is approved."
      actions={only && <TextLink to={to('review')}>Show every server</TextLink>}
    >
      <Loaded query={held}>
        {(definitions) =>
          definitions.length === 0 ? (
            <Empty title="Nothing to review">Each server's review setting says what is held here.</Empty>
          ) : (
            [...new Set(definitions.map(({ server }) => server))]
              .toSorted()
              .map((server) => (
                <ServerQueue key={server} server={server} held={definitions.filter((each) => each.server === server)} />
              ))
          )
        }
      </Loaded>
    </Page>
  );
}
