import { Button, NativeSelect, Stack, TagsInput, Textarea, TextInput } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useTenant } from '../api/session.ts';
import { ALGORITHMS, type DraftForm, leadsToSignIn } from './draft.ts';
import { OverrideFields } from './override-fields.tsx';

const SECRET = { type: 'password', autoComplete: 'new-password' };
const LONG_SECRET = { rows: 2, resize: 'vertical', autoComplete: 'off', spellCheck: false } as const;

export function OAuthFields({ form }: { form: DraftForm }) {
  const { method, oauth } = form.values;
  const isMachine = !leadsToSignIn(form.values);
  const isAdministrator = useTenant().can('servers:write');
  const [opened, { open }] = useDisclosure();
  if (!isMachine && !opened) {
    return (
      <Button variant="subtle" size="compact-sm" mr="auto" onClick={open}>
        Choose scopes or a client
      </Button>
    );
  }
  const otherwise = method === 'enterprise' ? '' : ', or registers itself';
  return (
    <Stack gap="sm">
      <TextInput
        label="Client ID"
        description={!isMachine && `Left empty, Sluice uses the server's OAuth client${otherwise}.`}
        required={isMachine}
        autoComplete="off"
        {...form.getInputProps('oauth.clientId')}
      />
      <TextInput label="Client secret" {...SECRET} {...form.getInputProps('oauth.clientSecret')} />
      {method === 'jwt_bearer' && (
        <Textarea
          label="Assertion"
          description="A JWT that someone else signed. Left empty, Sluice signs its own with the private key."
          {...LONG_SECRET}
          {...form.getInputProps('oauth.assertion')}
        />
      )}
      {isMachine && <KeyFields form={form} signsAssertions={method === 'jwt_bearer' && !oauth.assertion} />}
      {method === 'enterprise' && isAdministrator && <ProviderFields form={form} />}
      <TagsInput
        label="Scopes"
        description="Left empty, those that the server asks for."
        splitChars={[' ']}
        {...form.getInputProps('oauth.scopes')}
      />
      <OverrideFields values={oauth} propsOf={(field) => form.getInputProps(`oauth.${field}`)} />
    </Stack>
  );
}

function KeyFields({ form, signsAssertions }: { form: DraftForm; signsAssertions: boolean }) {
  return (
    <>
      <Textarea
        label="Private key"
        description={signsAssertions ? 'In PEM.' : 'In PEM, in place of a secret.'}
        {...LONG_SECRET}
        {...form.getInputProps('oauth.privateKey')}
      />
      {form.values.oauth.privateKey && (
        <>
          <NativeSelect
            label="Signing algorithm"
            data={[{ value: '', label: 'Default' }, ...ALGORITHMS]}
            {...form.getInputProps('oauth.signingAlgorithm')}
          />
          <TextInput label="Key ID" {...form.getInputProps('oauth.keyId')} />
          {signsAssertions && (
            <>
              <TextInput
                label="Subject"
                description="Left empty, the client ID."
                {...form.getInputProps('oauth.subject')}
              />
              <TextInput
                label="Audience"
                description="Left empty, the issuer."
                {...form.getInputProps('oauth.audience')}
              />
            </>
          )}
        </>
      )}
    </>
  );
}

function ProviderFields({ form }: { form: DraftForm }) {
  return (
    <>
      <TextInput
        type="url"
        label="Identity provider"
        description="Its issuer. Left empty, that of single sign-on."
        {...form.getInputProps('oauth.identityProvider.issuer')}
      />
      {form.values.oauth.identityProvider.issuer && (
        <>
          <TextInput label="Client ID there" required {...form.getInputProps('oauth.identityProvider.clientId')} />
          <TextInput
            label="Client secret there"
            {...SECRET}
            {...form.getInputProps('oauth.identityProvider.clientSecret')}
          />
        </>
      )}
    </>
  );
}
