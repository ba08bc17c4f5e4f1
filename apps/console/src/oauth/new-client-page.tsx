import { Button, MultiSelect, Select, Stack } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useNavigate } from 'react-router';
import { api } from '../api/client.ts';
import { useTenant } from '../api/session.ts';
import { useAct } from '../api/use-act.ts';
import { useNames } from '../api/use-names.ts';
import { showSecret } from '../ui/dialogs.tsx';
import { Page } from '../ui/page.tsx';
import { ProblemAlert } from '../ui/problem-alert.tsx';

export default function NewClientPage() {
  const { path, to } = useTenant();
  const navigate = useNavigate();
  const form = useForm({
    initialValues: { name: '', scopes: [] as string[] },
    validate: { name: (name) => (name ? null : 'Choose one.') },
  });
  const make = useAct(
    ({ name, scopes }: typeof form.values) =>
      api.POST('/v1/tenants/{tenant}/principals/{name}/clients', {
        params: { path: { ...path, name } },
        body: scopes.length > 0 ? { scopes } : {},
      }),
    {
      form,
      onDone({ data }) {
        showSecret('The new client', JSON.stringify(data, undefined, 2));
        void navigate(to('access', 'oauth'));
      },
    },
  );
  return (
    <Page
      title="New client"
      description="For an agent that signs in by the client-credentials grant."
      parent={{ label: 'OAuth', to: to('access', 'oauth') }}
    >
      <form onSubmit={form.onSubmit((values) => make.mutate(values))}>
        <Stack maw={480} align="stretch">
          <Select label="Principal" searchable data={useNames('principals')} {...form.getInputProps('name')} />
          <MultiSelect
            label="Scopes"
            description="The most that its tokens may have. With none chosen, any."
            data={useNames('scopes')}
            {...form.getInputProps('scopes')}
          />
          <ProblemAlert error={make.error} />
          <Button type="submit" loading={make.isPending} mr="auto">
            Make the client
          </Button>
        </Stack>
      </form>
    </Page>
  );
}
