import { Button, NativeSelect, Stack, TagsInput, Textarea, TextInput } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { ALGORITHMS, type DraftForm } from './draft.ts';

export function OAuthFields({ form }: { form: DraftForm }) {
  const isMachine = form.values.method === 'client_credentials';
  const [opened, { open }] = useDisclosure();
  if (!isMachine && !opened) {
    return (
      <Button variant="subtle" size="compact-sm" mr="auto" onClick={open}>
        Choose scopes or a client
      </Button>
    );
  }
  return (
    <Stack gap="sm">
      <TextInput
        label="Client ID"
        description={!isMachine && "Left empty, Sluice uses the server's OAuth client, or registers itself."}
        required={isMachine}
        autoComplete="off"
        {...form.getInputProps('oauth.clientId')}
      />
      <TextInput
        label="Client secret"
        type="password"
        autoComplete="new-password"
        {...form.getInputProps('oauth.clientSecret')}
      />
      {isMachine && (
        <Textarea
          label="Private key"
          description="In PEM, in place of a secret."
          rows={2}
          resize="vertical"
          autoComplete="off"
          spellCheck={false}
          {...form.getInputProps('oauth.privateKey')}
        />
      )}
      {isMachine && form.values.oauth.privateKey && (
        <NativeSelect
          label="Signing algorithm"
          data={[{ value: '', label: 'Default' }, ...ALGORITHMS]}
          {...form.getInputProps('oauth.signingAlgorithm')}
        />
      )}
      <TagsInput
        label="Scopes"
        description="Left empty, those that the server asks for."
        splitChars={[' ']}
        {...form.getInputProps('oauth.scopes')}
      />
    </Stack>
  );
}
