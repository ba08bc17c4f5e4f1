import { Button, Fieldset, NativeSelect, SimpleGrid, Stack, TextInput } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useTenant } from '../api/session.ts';
import { overridesOf, type OverridesDraft } from './overrides.ts';

const YES_OR_NO = { true: 'Yes', false: 'No' };

const CHOICES = [
  [
    'preset',
    'Preset',
    {
      github: 'GitHub',
      google: 'Google',
      microsoft: 'Microsoft',
      slack: 'Slack',
      atlassian: 'Atlassian',
      none: 'None',
    },
  ],
  ['assumePkce', 'Assume PKCE', YES_OR_NO],
  ['omitResource', 'Omit resource', YES_OR_NO],
  ['dpop', 'DPoP', YES_OR_NO],
  [
    'authMethod',
    'Auth method',
    { client_secret_basic: 'Secret in a header', client_secret_post: 'Secret in the body' },
  ],
  ['registration', 'Registration', { document: 'Metadata document', dynamic: 'Dynamic' }],
] as const;

const ADDRESSES = [
  ['issuer', 'Issuer', "For an authorization server whose metadata names another issuer than the server's does."],
  ['authorizationEndpoint', 'Authorization endpoint', 'For one that publishes no metadata.'],
  ['tokenEndpoint', 'Token endpoint', undefined],
] as const;

interface OverrideFieldsProps {
  readonly values: OverridesDraft;
  readonly propsOf: (field: keyof OverridesDraft) => object;
}

/** The labels follow the api's names, which the error of a failed sign-in gives. */
export function OverrideFields({ values, propsOf }: OverrideFieldsProps) {
  const isAdministrator = useTenant().can('servers:write');
  const [opened, { open }] = useDisclosure(Object.values(overridesOf(values)).some((value) => value !== undefined));
  if (!opened) {
    return (
      <Button variant="subtle" size="compact-sm" mr="auto" onClick={open}>
        Set overrides
      </Button>
    );
  }
  return (
    <Fieldset legend="Overrides, for when the error of a sign-in names one">
      <Stack gap="sm">
        <SimpleGrid cols={{ base: 1, xs: 2 }} verticalSpacing="sm">
          {CHOICES.map(([field, label, choices]) => (
            <NativeSelect
              key={field}
              label={label}
              data={Object.entries({ '': 'Automatic', ...choices }).map(([value, text]) => ({ value, label: text }))}
              {...propsOf(field)}
            />
          ))}
        </SimpleGrid>
        {isAdministrator &&
          ADDRESSES.map(([field, label, description]) => (
            <TextInput key={field} type="url" label={label} description={description} {...propsOf(field)} />
          ))}
        <TextInput
          label="Authorization parameters"
          description="Added to the URL of a sign-in."
          placeholder="audience=api&prompt=login"
          {...propsOf('authorizationParams')}
        />
      </Stack>
    </Fieldset>
  );
}
