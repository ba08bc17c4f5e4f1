import { Checkbox, SimpleGrid, Switch } from '@mantine/core';
import { FormPanel } from '../forms/form-panel.tsx';
import type { Settings, TopicProps } from './topic.ts';

const KINDS: Record<Settings['maskInResults'][number], string> = {
  credential: 'Credentials',
  email: 'Email addresses',
  phone: 'Phone numbers',
  card: 'Payment card numbers',
  iban: 'Bank accounts (IBAN)',
  ssn: 'US social security numbers',
  ip: 'IP addresses',
};

export function RedactionPanel({ settings: { refuseCredentials, maskInResults }, save }: TopicProps) {
  return (
    <FormPanel
      title="Redaction"
      description="Values are known by their shape, so this catches accidents, and not a value that is disguised."
      stored={{ refuseCredentials, maskInResults }}
      save={save}
    >
      {(form) => (
        <>
          <Switch
            label="Refuse credentials in arguments"
            description="The call is not made, and the model is told which argument it was."
            {...form.getInputProps('refuseCredentials', { type: 'checkbox' })}
          />
          <Checkbox.Group label="Mask in results" {...form.getInputProps('maskInResults')}>
            <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xs" mt={4}>
              {Object.entries(KINDS).map(([kind, label]) => (
                <Checkbox key={kind} value={kind} label={label} />
              ))}
            </SimpleGrid>
          </Checkbox.Group>
        </>
      )}
    </FormPanel>
  );
}
