import {
  Checkbox,
  NativeSelect,
  NumberInput,
  TagsInput,
  Textarea,
  TextInput,
  type TextInputProps,
} from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { Fragment, type ReactNode } from 'react';
import { REQUIRED, WHOLE_NUMBER } from '../forms/input-props.ts';
import { SecretPairs } from '../forms/secret-pairs.tsx';
import type { SinkDraft } from './sink-draft.ts';
import {
  ENCODINGS,
  FRAMINGS,
  SECRET_FIELDS,
  type SecretField,
  SINK_TYPES,
  TEXT_FIELDS,
  type TextField,
  type TypeField,
} from './sink-types.ts';

const choices = (labels: Record<string, string>) => Object.entries(labels).map(([value, label]) => ({ value, label }));

export function TypeFields({
  form,
  secretNames,
}: {
  form: UseFormReturnType<SinkDraft>;
  secretNames: readonly string[];
}) {
  const { type, format, headers } = form.values;
  const shown = SINK_TYPES[type].fields;
  const text = (field: TextField, props: TextInputProps) => (
    <TextInput label={TEXT_FIELDS[field]} {...props} {...form.getInputProps(field)} />
  );
  const secret = (field: SecretField) => (
    <TextInput
      label={SECRET_FIELDS[field]}
      type="password"
      autoComplete="new-password"
      description={
        secretNames.includes(field)
          ? 'One is stored. Left empty, it is kept, unless the host, the authority or the server name changes.'
          : 'Encrypted, and never shown.'
      }
      {...form.getInputProps(field)}
    />
  );
  const fields: Record<TypeField, ReactNode> = {
    token: secret('token'),
    apiKey: secret('apiKey'),
    secretAccessKey: secret('secretAccessKey'),
    clientSecret: secret('clientSecret'),
    index: text('index', { placeholder: type === 'splunk' ? "The token's default" : 'sluice-audit' }),
    sourcetype: text('sourcetype', { placeholder: `sluice:${format}` }),
    accessKeyId: text('accessKeyId', { ...REQUIRED, description: 'The key needs only s3:PutObject.' }),
    region: text('region', { placeholder: "The one in AWS's host name, or us-east-1" }),
    ruleId: text('ruleId', {
      ...REQUIRED,
      description: "The data collection rule's immutable ID.",
      placeholder: 'dcr-…',
    }),
    stream: text('stream', { ...REQUIRED, placeholder: 'Custom-Sluice_CL' }),
    directoryId: text('directoryId', REQUIRED),
    clientId: text('clientId', {
      ...REQUIRED,
      description: 'The application needs the role Monitoring Metrics Publisher on the rule.',
    }),
    authority: text('authority', { placeholder: "That of the URL's cloud, such as https://login.microsoftonline.com" }),
    serverName: text('serverName', {
      description: "The name in the receiver's certificate, if that isn't the URL's host.",
      placeholder: type === 'splunk' ? 'SplunkServerDefaultCert' : undefined,
    }),
    ack: (
      <Checkbox
        label="Wait for indexer acknowledgment"
        description="Turn it on for the token too, or the sink stops."
        {...form.getInputProps('ack', { type: 'checkbox' })}
      />
    ),
    framing: (
      <NativeSelect
        label="Framing"
        description="Most receivers read lines. The syslog() source of syslog-ng needs octet counting."
        data={choices(FRAMINGS)}
        {...form.getInputProps('framing')}
      />
    ),
    encoding: <NativeSelect label="Encoding" data={choices(ENCODINGS)} {...form.getInputProps('encoding')} />,
    intervalSeconds: (
      <NumberInput
        label="Seconds between writes"
        description="Records gather meanwhile. A backlog is written at once."
        placeholder="30"
        {...WHOLE_NUMBER}
        min={0}
        {...form.getInputProps('intervalSeconds')}
      />
    ),
    tags: <TagsInput label="Tags" description="Such as env:prod." {...form.getInputProps('tags')} />,
    ca: (
      <Textarea
        label="Certificate authority"
        description="As PEM, if the receiver's certificate has a private one."
        rows={3}
        {...form.getInputProps('ca')}
      />
    ),
    headers: (
      <SecretPairs
        noun="Header"
        description="Encrypted, and never shown. Give them again if the type, the host, the authority or the server name changes."
        storedNames={secretNames.filter((name) => !(name in SECRET_FIELDS && shown.includes(name as SecretField)))}
        value={headers}
        onChange={(pairs) => form.setFieldValue('headers', pairs)}
      />
    ),
  };
  return shown.map((field) => <Fragment key={field}>{fields[field]}</Fragment>);
}
