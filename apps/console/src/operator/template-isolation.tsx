import { ActionIcon, Button, Checkbox, Group, Input, Stack, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { X } from 'lucide-react';
import type { TemplateDraft } from './template-draft.ts';

export function TemplateIsolation({ form }: { form: UseFormReturnType<TemplateDraft> }) {
  return (
    <>
      <Checkbox
        label="Isolate it"
        description="It sees only the system's programs and the folders that you name. Where the bridge has no bubblewrap, it won't run."
        {...form.getInputProps('isolated', { type: 'checkbox' })}
      />
      {form.values.isolated && (
        <Stack gap="sm" pl="xl">
          <Checkbox
            label="Allow the network"
            description="All of it, with whatever listens on the bridge's machine."
            {...form.getInputProps('network', { type: 'checkbox' })}
          />
          <Input.Wrapper
            label="Folders"
            labelElement="div"
            description="Full paths, or an input with choices, such as {{folder}}. Include where the server is installed."
          >
            <Stack gap="xs" mt={6}>
              {form.values.folders.map((_, index) => (
                <Group key={index} gap="xs" wrap="nowrap" align="flex-start">
                  <TextInput
                    aria-label={`Folder ${index + 1}`}
                    flex={1}
                    required
                    {...form.getInputProps(`folders.${index}.path`)}
                  />
                  <Checkbox
                    label="Writable"
                    mt={8}
                    {...form.getInputProps(`folders.${index}.writable`, { type: 'checkbox' })}
                  />
                  <ActionIcon
                    variant="subtle"
                    color="gray"
                    mt={4}
                    aria-label={`Remove folder ${index + 1}`}
                    onClick={() => form.removeListItem('folders', index)}
                  >
                    <X size={14} />
                  </ActionIcon>
                </Group>
              ))}
              <Group>
                <Button
                  variant="default"
                  size="xs"
                  onClick={() => form.insertListItem('folders', { path: '', writable: false })}
                >
                  Add a folder
                </Button>
              </Group>
            </Stack>
          </Input.Wrapper>
        </Stack>
      )}
    </>
  );
}
