import { NumberInput } from '@mantine/core';
import { FormPanel } from '../forms/form-panel.tsx';
import { WHOLE_NUMBER } from '../forms/input-props.ts';
import type { TopicProps } from './topic.ts';

export function SlowCallsPanel({ settings: { slowCallSeconds }, save }: TopicProps) {
  return (
    <FormPanel
      title="Slow calls"
      stored={{ slowCallSeconds: slowCallSeconds ?? ('' as const) }}
      save={(next) => save({ slowCallSeconds: next.slowCallSeconds === '' ? null : next.slowCallSeconds })}
    >
      {(form) => (
        <NumberInput
          label="Seconds until a slow call gets a handle"
          description="The call goes on, and the model collects its result. Keep this below your clients' timeout. 3600 is never."
          placeholder="By client, mostly 50"
          {...WHOLE_NUMBER}
          {...form.getInputProps('slowCallSeconds')}
        />
      )}
    </FormPanel>
  );
}
