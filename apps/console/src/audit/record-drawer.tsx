import { Drawer } from '@mantine/core';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { useUrlState } from '../ui/use-url-state.ts';
import { RecordDetail } from './record-detail.tsx';
import { useRecord } from './use-record.ts';

export function RecordDrawer() {
  const [id, setId] = useUrlState('record');
  return (
    <Drawer title="Record" opened={id !== ''} onClose={() => setId(null)}>
      {id && <FoundRecord id={id} />}
    </Drawer>
  );
}

function FoundRecord({ id }: { id: string }) {
  return (
    <Loaded query={useRecord(id)}>
      {(record) =>
        record ? (
          <RecordDetail record={record} />
        ) : (
          <Empty title="There is no such record">It may have expired, or be in another log.</Empty>
        )
      }
    </Loaded>
  );
}
