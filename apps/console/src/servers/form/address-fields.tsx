import { Checkbox, SegmentedControl, Textarea, TextInput } from '@mantine/core';
import { useSession, useTenant } from '../../api/session.ts';
import type { Server } from '../server-words.tsx';
import { CertificateFields } from './certificate-fields.tsx';
import type { Draft, DraftForm } from './draft.ts';
import { IsolationFields } from './isolation-fields.tsx';
import { SecretFields } from './secret-fields.tsx';
import { TemplateFields } from './template-fields.tsx';

export function AddressFields({ form, before }: { form: DraftForm; before: Server | undefined }) {
  const { commands } = useSession();
  const { isOperator } = useTenant();
  const { kind, keepSecrets } = form.values;
  const kinds = [
    { value: 'url', label: 'URL' },
    { value: 'template', label: 'Template' },
    ...(isOperator && commands ? [{ value: 'command', label: 'Command' }] : []),
  ];
  const choose = (value: string) =>
    form.setValues({ kind: value as Draft['kind'], secrets: [], values: {}, keepSecrets: false });

  return (
    <>
      <SegmentedControl
        aria-label="Kind of server"
        data={kinds}
        value={kind}
        onChange={choose}
        style={{ alignSelf: 'flex-start' }}
      />
      {kind === 'url' && (
        <TextInput
          label="Server URL"
          type="url"
          placeholder="https://mcp.example.com/mcp"
          required
          {...form.getInputProps('url')}
        />
      )}
      {kind === 'command' && (
        <>
          <TextInput
            label="Program"
            description="It runs on Sluice's host, with no shell."
            placeholder="npx"
            required
            {...form.getInputProps('command')}
          />
          <Textarea
            label="Arguments"
            description="One on each line. A password or key among them is stored encrypted, and shown as [secret]."
            rows={3}
            resize="vertical"
            {...form.getInputProps('args')}
          />
        </>
      )}
      {kind === 'template' && <TemplateFields form={form} />}
      {before && before.secretNames.length > 0 && (
        <Checkbox
          label={`Keep the stored ${before.secretNames.join(', ')}`}
          description="They are dropped all the same, as are its connections, if the URL's origin, the template or the command changes."
          {...form.getInputProps('keepSecrets', { type: 'checkbox' })}
        />
      )}
      {kind !== 'template' && !keepSecrets && (
        <SecretFields form={form} noun={kind === 'url' ? 'Header' : 'Variable'} />
      )}
      {kind === 'command' && <IsolationFields form={form} />}
      {kind === 'url' && <CertificateFields form={form} stored={before?.clientCertificate} />}
    </>
  );
}
