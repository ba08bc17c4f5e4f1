import { Alert, Button, Modal } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { api } from '../api/client.ts';
import { useTenant } from '../api/session.ts';
import { useAct } from '../api/use-act.ts';
import { Facts } from '../ui/facts.tsx';
import { duration, whole } from '../ui/numbers.ts';
import { Panel } from '../ui/panel.tsx';
import { Time } from '../ui/time.tsx';
import { ReplayForm } from './replay-form.tsx';
import { lagOf } from './sink-status.tsx';
import type { Sink } from './sink-types.ts';

const TROUBLE: Partial<Record<Sink['status']['state'], string>> = {
  retrying: 'Delivery is failing, and Sluice keeps trying',
  stopped: 'Delivery has stopped until you resume it',
};

export function DeliveryPanel({ sink, canWrite }: { sink: Sink; canWrite: boolean }) {
  const { tenant, can } = useTenant();
  const request = { params: { path: { tenant, name: sink.name } } };
  const test = useAct(async () => (await api.POST('/v1/tenants/{tenant}/sinks/{name}/test', request)).data!);
  const control = useAct((verb: 'pause' | 'resume') => api.POST(`/v1/tenants/{tenant}/sinks/{name}/${verb}`, request));
  const [replaying, replay] = useDisclosure();
  const { state, lastError, lastErrorAt, deliveredSeq, deliveredAt, rejected } = sink.status;

  const actions = (
    <>
      <Button variant="default" size="xs" loading={test.isPending} onClick={() => test.mutate()}>
        Send a test
      </Button>
      {state !== 'active' && (
        <Button size="xs" onClick={() => control.mutate('resume')}>
          {state === 'retrying' ? 'Retry now' : 'Resume'}
        </Button>
      )}
      {state !== 'paused' && (
        <Button variant="default" size="xs" onClick={() => control.mutate('pause')}>
          Pause
        </Button>
      )}
      {can('audit:read') && (
        <Button variant="default" size="xs" onClick={replay.open}>
          Replay
        </Button>
      )}
    </>
  );
  return (
    <Panel title="Delivery" actions={canWrite && actions}>
      {test.data && (
        <Alert
          color={test.data.ok ? 'green' : 'red'}
          title={test.data.ok ? `The test passed in ${duration(test.data.durationMs)}` : 'The test failed'}
          withCloseButton
          closeButtonLabel="Close"
          onClose={test.reset}
        >
          {test.data.error}
        </Alert>
      )}
      {TROUBLE[state] && (
        <Alert color="orange" title={TROUBLE[state]}>
          {lastError}
        </Alert>
      )}
      <Facts
        facts={{
          Lag: lagOf(sink),
          'Done through': `Record ${whole(deliveredSeq)}`,
          'Last delivery': <Time value={deliveredAt} />,
          Rejected: whole(rejected),
          'Last error': lastError && (
            <>
              <Time value={lastErrorAt} />
              {!TROUBLE[state] && `: ${lastError}`}
            </>
          ),
        }}
      />
      <Modal title="Replay" opened={replaying} onClose={replay.close}>
        <ReplayForm sink={sink} onDone={replay.close} />
      </Modal>
    </Panel>
  );
}
