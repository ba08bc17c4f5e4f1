import { NumberInput } from '@mantine/core';
import { FormPanel } from '../forms/form-panel.tsx';
import { REQUIRED, WHOLE_NUMBER } from '../forms/input-props.ts';
import type { TopicProps } from './topic.ts';

export function ToolListPanel({
  settings: { collapseAboveTools, collapseAboveTokens, maxNameLength },
  save,
}: TopicProps) {
  return (
    <FormPanel
      title="Tool lists"
      description="A caller whose list is over either threshold gets a few tools that search the rest."
      stored={{ collapseAboveTools, collapseAboveTokens, maxNameLength }}
      save={save}
    >
      {(form) => (
        <>
          <NumberInput
            label="Collapse above this many tools"
            {...REQUIRED}
            {...WHOLE_NUMBER}
            {...form.getInputProps('collapseAboveTools')}
          />
          <NumberInput
            label="Collapse above this many tokens"
            description="10,000 is 5% of a 200,000-token context."
            {...REQUIRED}
            {...WHOLE_NUMBER}
            {...form.getInputProps('collapseAboveTokens')}
          />
          <NumberInput
            label="Longest tool name"
            description="From 24 to 128 characters. Longer names are shortened, so a change can rename tools for clients."
            {...REQUIRED}
            {...WHOLE_NUMBER}
            {...form.getInputProps('maxNameLength')}
          />
        </>
      )}
    </FormPanel>
  );
}
