import { Drawer } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useTenant } from '../api/session.ts';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { useUrlState } from '../ui/use-url-state.ts';
import { readRecords } from './log.ts';
import { RecordDetail } from './record-detail.tsx';

/** A link can be followed before its record is sealed. */
const SEAL_SECONDS = 2;

export function RecordDrawer() {
  const [id, setId] = useUrlState('record');
  return (
    <Drawer title="Record" opened={id !== ''} onClose={() => setId(null)}>
      {id && <FoundRecord id={id} />}
    </Drawer>
  );
}

function FoundRecord({ id }: { id: string }) {
  const { tenant } = useTenant();
  const query = useQuery({
    queryKey: ['audit-record', tenant, id],
    queryFn: ({ signal }) => readRecords(tenant, { id, wait: SEAL_SECONDS }, signal),
  });
  return (
    <Loaded query={query}>
      {({ items: [record] }) =>
        record ? (
          <RecordDetail record={record} />
        ) : (
          <Empty title="There is no such record">It may have expired, or be in another log.</Empty>
        )
      }
    </Loaded>
  );
}
