import { Button, Group, Stack, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useNavigate } from 'react-router';
import { api } from '../api/client.ts';
import { useAct } from '../api/use-act.ts';
import { REQUIRED } from '../forms/input-props.ts';
import { showSecret } from '../ui/dialogs.tsx';
import { Page } from '../ui/page.tsx';
import { ProblemAlert } from '../ui/problem-alert.tsx';

export default function NewTenantPage() {
  const navigate = useNavigate();
  const form = useForm({ initialValues: { name: '', title: '' } });
  const make = useAct(
    async ({ name, title }: typeof form.values) =>
      (await api.POST('/v1/tenants', { body: { name, title: title || undefined } })).data!,
    {
      form,
      onDone({ name, adminKey }) {
        showSecret(`The administrator's key for ${name}`, adminKey);
        void navigate(`/operator/tenants/${name}`);
      },
    },
  );
  return (
    <Page
      title="Make a tenant"
      description="You get a key for its administrator."
      parent={{ label: 'Tenants', to: '/operator/tenants' }}
    >
      <form onSubmit={form.onSubmit((values) => make.mutate(values))}>
        <Stack maw={560}>
          <TextInput
            label="Name"
            description="Lower-case letters, digits and hyphens. It is part of addresses, and cannot change."
            {...REQUIRED}
            {...form.getInputProps('name')}
          />
          <TextInput
            label="Title"
            description="For people to read."
            placeholder={form.values.name}
            {...form.getInputProps('title')}
          />
          <ProblemAlert error={make.error} />
          <Group>
            <Button type="submit" loading={make.isPending}>
              Make the tenant
            </Button>
          </Group>
        </Stack>
      </form>
    </Page>
  );
}
