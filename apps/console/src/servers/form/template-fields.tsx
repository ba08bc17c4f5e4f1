import { NativeSelect, Text, TextInput } from '@mantine/core';
import { useTenant } from '../../api/session.ts';
import { useList } from '../../api/use-list.ts';
import { Empty } from '../../ui/empty.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import type { DraftForm } from './draft.ts';

const UNCHOSEN = { value: '', label: 'Choose…' };

export function TemplateFields({ form }: { form: DraftForm }) {
  const { path } = useTenant();
  const templates = useList('/v1/tenants/{tenant}/templates', { path });
  const { template, values, keepSecrets } = form.values;
  const chosen = templates.data?.find(({ name }) => name === template);

  return (
    <Loaded query={templates}>
      {(rows) =>
        rows.length === 0 ? (
          <Empty title="No templates">A template is a command that the operator lets tenants run.</Empty>
        ) : (
          <>
            <NativeSelect
              label="Template to run"
              required
              data={[UNCHOSEN, ...rows.map(({ name }) => name)]}
              {...form.getInputProps('template')}
              onChange={({ target }) => form.setValues({ template: target.value, values: {}, keepSecrets: false })}
            />
            {chosen?.description && <Text c="dimmed">{chosen.description}</Text>}
            {Object.entries(keepSecrets ? {} : (chosen?.inputs ?? {})).map(
              ([name, { description, choices, default: usual }]) => {
                const props = {
                  ...form.getInputProps(`values.${name}`),
                  label: name,
                  description,
                  required: usual === undefined,
                };
                return choices ? (
                  <NativeSelect
                    key={name}
                    {...props}
                    value={values[name] ?? usual ?? ''}
                    data={usual === undefined ? [UNCHOSEN, ...choices] : choices}
                  />
                ) : (
                  <TextInput key={name} {...props} value={values[name] ?? ''} placeholder={usual} autoComplete="off" />
                );
              },
            )}
          </>
        )
      }
    </Loaded>
  );
}
