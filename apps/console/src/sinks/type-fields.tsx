import { Checkbox, Textarea, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { Fragment, type ReactNode } from 'react';
import { SecretPairs } from '../forms/secret-pairs.tsx';
import type { SinkDraft } from './sink-draft.ts';
import { SINK_TYPES, type TypeField } from './sink-types.ts';

export function TypeFields({
  form,
  secretNames,
}: {
  form: UseFormReturnType<SinkDraft>;
  secretNames: readonly string[];
}) {
  const { type, format, headers } = form.values;
  const hasToken = type === 'splunk' && secretNames.includes('token');
  const fields: Record<TypeField, ReactNode> = {
    token: (
      <TextInput
        label="Token"
        type="password"
        autoComplete="new-password"
        description={
          hasToken ? 'One is stored. Left empty, it is kept, unless the host changes.' : 'Encrypted, and never shown.'
        }
        {...form.getInputProps('token')}
      />
    ),
    index: (
      <TextInput
        label="Index"
        placeholder={type === 'splunk' ? "The token's default" : 'sluice-audit'}
        {...form.getInputProps('index')}
      />
    ),
    sourcetype: (
      <TextInput label="Source type" placeholder={`sluice:${format}`} {...form.getInputProps('sourcetype')} />
    ),
    ack: (
      <Checkbox
        label="Wait for indexer acknowledgment"
        description="Turn it on for the token too, or the sink stops."
        {...form.getInputProps('ack', { type: 'checkbox' })}
      />
    ),
    ca: (
      <Textarea
        label="Certificate authority"
        description="As PEM, for tls:// with a private authority."
        rows={4}
        {...form.getInputProps('ca')}
      />
    ),
    headers: (
      <SecretPairs
        noun="Header"
        description="Encrypted, and never shown. Give them again if the type or the host changes."
        storedNames={secretNames.filter((name) => !hasToken || name !== 'token')}
        value={headers}
        onChange={(pairs) => form.setFieldValue('headers', pairs)}
      />
    ),
  };
  return SINK_TYPES[type].fields.map((field) => <Fragment key={field}>{fields[field]}</Fragment>);
}
