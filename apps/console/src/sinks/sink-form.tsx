import {
  Button,
  Checkbox,
  Fieldset,
  Group,
  NativeSelect,
  NumberInput,
  Stack,
  TagsInput,
  TextInput,
} from '@mantine/core';
import { useForm } from '@mantine/form';
import { useState } from 'react';
import { api } from '../api/client.ts';
import { useTenant } from '../api/session.ts';
import { guarding, type Tagged } from '../api/tagged.ts';
import { useAct } from '../api/use-act.ts';
import { REQUIRED, WHOLE_NUMBER } from '../forms/input-props.ts';
import { showSecret } from '../ui/dialogs.tsx';
import { ProblemAlert } from '../ui/problem-alert.tsx';
import { draftOf, type SinkDraft, specOf } from './sink-draft.ts';
import { FORMATS, type Sink, SINK_TYPES } from './sink-types.ts';
import { TypeFields } from './type-fields.tsx';

const KINDS = ['tool.*', 'tool.call', 'admin.*', 'server.*', 'audit.*', 'sink.*', 'auth.failure'];

export function SinkForm({ current, onSaved }: { current?: Tagged<Sink>; onSaved: (sink: Sink) => unknown }) {
  const { path, isOperator } = useTenant();
  // The page goes on fetching the sink, but an edit stands on the revision that it began from.
  const [original] = useState(current);
  const form = useForm({ initialValues: draftOf(original?.value) });
  const save = useAct(
    async (draft: SinkDraft) =>
      (
        await api.PUT('/v1/tenants/{tenant}/sinks/{name}', {
          params: { path: { ...path, name: draft.name } },
          headers: guarding(original),
          body: specOf(draft),
        })
      ).data!,
    {
      form,
      onDone(sink) {
        if (sink.secret) showSecret('Signing secret', sink.secret);
        onSaved(sink);
      },
    },
  );
  const types = Object.entries(SINK_TYPES).filter(([type]) => isOperator || type !== 'file');
  const { example, hint } = SINK_TYPES[form.values.type];

  return (
    <form onSubmit={form.onSubmit((draft) => save.mutate(draft))}>
      <Stack maw={620}>
        {!original && (
          <TextInput
            label="Name"
            description="Lower-case letters, digits and hyphens."
            {...REQUIRED}
            {...form.getInputProps('name')}
          />
        )}
        <Group grow>
          <NativeSelect
            label="Type"
            data={types.map(([value, { label }]) => ({ value, label }))}
            {...form.getInputProps('type')}
          />
          <NativeSelect
            label="Format"
            data={Object.entries(FORMATS).map(([value, label]) => ({ value, label }))}
            {...form.getInputProps('format')}
          />
        </Group>
        <TextInput label="URL" description={hint} placeholder={example} {...REQUIRED} {...form.getInputProps('url')} />
        <TypeFields
          form={form}
          secretNames={original?.value.type === form.values.type ? original.value.secretNames : []}
        />
        <Fieldset legend="Which records">
          <Stack gap="sm">
            <TagsInput
              label="Kinds"
              description="A kind, or a family such as admin.*. Empty means any."
              data={KINDS}
              {...form.getInputProps('filter.kinds')}
            />
            <TagsInput
              label="Servers"
              description="Their names. Empty means any."
              {...form.getInputProps('filter.servers')}
            />
            <NativeSelect
              label="Decision"
              data={[{ value: '', label: 'Any' }, 'admitted', 'refused']}
              {...form.getInputProps('filter.decision')}
            />
            <Checkbox
              label="Alerts"
              description="Adds every alert, such as a server that is down. With nothing chosen above, only alerts are sent."
              {...form.getInputProps('filter.alerts', { type: 'checkbox' })}
            />
            {!original && (
              <NumberInput
                label="Start at record"
                description="1 sends the whole log."
                placeholder="From now on"
                {...WHOLE_NUMBER}
                {...form.getInputProps('fromSeq')}
              />
            )}
          </Stack>
        </Fieldset>
        <ProblemAlert error={save.error} />
        <Group>
          <Button type="submit" loading={save.isPending}>
            {original ? 'Save' : 'Add the sink'}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
