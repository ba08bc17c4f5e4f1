import { ActionIcon, Button, Group, TextInput } from '@mantine/core';
import { Plus, X } from 'lucide-react';
import type { DraftForm } from './draft.ts';

export function SecretFields({ form, noun }: { form: DraftForm; noun: 'Header' | 'Variable' }) {
  return (
    <>
      {form.values.secrets.map((_, index) => (
        <Group key={index} gap="xs" wrap="nowrap">
          <TextInput
            flex={2}
            aria-label={`${noun} ${index + 1} name`}
            placeholder={noun === 'Header' ? 'Authorization' : 'API_KEY'}
            {...form.getInputProps(`secrets.${index}.name`)}
          />
          <TextInput
            flex={3}
            aria-label={`${noun} ${index + 1} value`}
            placeholder="Never shown again"
            type="password"
            autoComplete="new-password"
            {...form.getInputProps(`secrets.${index}.value`)}
          />
          <ActionIcon
            variant="subtle"
            color="gray"
            aria-label={`Remove ${noun.toLowerCase()} ${index + 1}`}
            onClick={() => form.removeListItem('secrets', index)}
          >
            <X size={16} />
          </ActionIcon>
        </Group>
      ))}
      <Button
        variant="default"
        size="xs"
        mr="auto"
        leftSection={<Plus size={14} />}
        onClick={() => form.insertListItem('secrets', { name: '', value: '' })}
      >
        Add a {noun.toLowerCase()}
      </Button>
    </>
  );
}
