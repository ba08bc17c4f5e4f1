import { NativeSelect, type NativeSelectProps } from '@mantine/core';
import type { Schemas } from '../api/client.ts';

export type Preset = NonNullable<Schemas['IdentityProvider']['preset']>;

export const PRESETS: Readonly<Record<Preset, { label: string; issuer: string; hint: string }>> = {
  okta: {
    label: 'Okta',
    issuer: 'https://ORG.okta.com/oauth2/default',
    hint: 'Add a claim named groups to the tokens. Access tokens need a custom authorization server.',
  },
  entra: {
    label: 'Microsoft Entra',
    issuer: 'https://login.microsoftonline.com/DIRECTORY_ID/v2.0',
    hint: 'Groups come as object ids. Allowed domains need the optional claims email and xms_edov.',
  },
  google: {
    label: 'Google',
    issuer: 'https://accounts.google.com',
    hint: 'Google sends no groups. Give allowed domains, or anyone with a Google account may get in.',
  },
  auth0: {
    label: 'Auth0',
    issuer: 'https://TENANT.REGION.auth0.com/',
    hint: 'Groups need an Action that adds a claim, such as https://example.com/groups.',
  },
  cognito: {
    label: 'Amazon Cognito',
    issuer: 'https://cognito-idp.REGION.amazonaws.com/POOL_ID',
    hint: 'The pool needs a domain. Groups come from cognito:groups.',
  },
  keycloak: {
    label: 'Keycloak',
    issuer: 'https://HOST/realms/REALM',
    hint: 'Add a Group Membership mapper whose claim is groups.',
  },
};

const CHOICES = [
  { value: '', label: 'Automatic' },
  ...Object.entries(PRESETS).map(([value, { label }]) => ({ value, label })),
];

export function issuerExample(preset: Preset | ''): string {
  return preset ? PRESETS[preset].issuer : 'https://login.example.com';
}

export function PresetSelect(props: NativeSelectProps) {
  const description = props.value ? PRESETS[props.value as Preset].hint : 'Choose one if it has a domain of your own.';
  return <NativeSelect label="Preset" description={description} data={CHOICES} {...props} />;
}
