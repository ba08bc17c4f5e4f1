import { Button, NumberInput, Stack, Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import { api } from '../api/client.ts';
import { useTenant } from '../api/session.ts';
import { useAct } from '../api/use-act.ts';
import { REQUIRED, WHOLE_NUMBER } from '../forms/input-props.ts';
import { counted, whole } from '../ui/numbers.ts';
import { ProblemAlert } from '../ui/problem-alert.tsx';
import type { Sink } from './sink-types.ts';

export function ReplayForm({ sink: { name, status }, onDone }: { sink: Sink; onDone: () => void }) {
  const { tenant } = useTenant();
  const form = useForm<{ fromSeq: number | '' }>({ initialValues: { fromSeq: '' } });
  const fromSeq = Number(form.values.fromSeq);
  const replay = useAct(
    () =>
      api.POST('/v1/tenants/{tenant}/sinks/{name}/replay', { params: { path: { tenant, name } }, body: { fromSeq } }),
    { form, done: 'The sink has moved.', onDone },
  );
  const skipped = fromSeq - 1 - status.deliveredSeq;
  return (
    <form onSubmit={form.onSubmit(() => replay.mutate())}>
      <Stack>
        <NumberInput
          label="From record"
          description={`The sink is done through record ${whole(status.deliveredSeq)}.`}
          {...REQUIRED}
          data-autofocus
          {...WHOLE_NUMBER}
          {...form.getInputProps('fromSeq')}
        />
        {skipped > 0 ? (
          <Text c="red">This skips {counted(skipped, 'record')} that the receiver has not had.</Text>
        ) : (
          <Text>Records from there on are sent again. The receiver can drop duplicates by their id.</Text>
        )}
        <ProblemAlert error={replay.error} />
        <Button type="submit" ml="auto" color={skipped > 0 ? 'red' : undefined} loading={replay.isPending}>
          {skipped > 0 ? 'Skip them' : 'Send again'}
        </Button>
      </Stack>
    </form>
  );
}
