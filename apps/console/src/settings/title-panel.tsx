import { TextInput } from '@mantine/core';
import { api } from '../api/client.ts';
import { useTenant } from '../api/session.ts';
import { guarding, useTagged } from '../api/tagged.ts';
import { FormPanel } from '../forms/form-panel.tsx';
import { Loaded } from '../ui/loaded.tsx';

export function TitlePanel() {
  const { tenant, path } = useTenant();
  const query = useTagged(['tenant', tenant], () => api.GET('/v1/tenants/{tenant}', { params: { path } }));
  return (
    <Loaded query={query}>
      {(current) => (
        <FormPanel
          title="Tenant"
          stored={{ title: current.value.title }}
          save={(body) => api.PATCH('/v1/tenants/{tenant}', { params: { path }, headers: guarding(current), body })}
        >
          {(form) => (
            <TextInput
              label="Title"
              description={`For people to read. Addresses use the name ${tenant}, which cannot change.`}
              {...form.getInputProps('title')}
            />
          )}
        </FormPanel>
      )}
    </Loaded>
  );
}
