import { Button, Checkbox, SimpleGrid, Stack, TextInput } from '@mantine/core';
import { matches, useForm } from '@mantine/form';
import { useRef } from 'react';
import { useNavigate } from 'react-router';
import { api } from '../api/client.ts';
import { useSession, useTenant } from '../api/session.ts';
import { guarding, tagged, type Tagged } from '../api/tagged.ts';
import { useAct } from '../api/use-act.ts';
import { Panel } from '../ui/panel.tsx';
import { ProblemAlert } from '../ui/problem-alert.tsx';
import { type Connectable, type Connection, CONNECTION_PATH, paramsOf } from './connection.ts';
import { CredentialFields } from './credential-fields.tsx';
import { type Draft, draftOf, leadsToSignIn, nameOf, specOf } from './draft.ts';
import { beginSignIn, type Onward } from './sign-in.ts';

interface ConnectionFormProps {
  readonly server: Connectable;
  readonly owner: string | null;
  readonly stored?: Tagged<Connection>;
  readonly onwardOf: (connection: Connection) => Onward;
}

export function ConnectionForm({ server, owner, stored, onwardOf }: ConnectionFormProps) {
  const { tenant } = useTenant();
  const navigate = useNavigate();
  const maySignIn = [null, useSession().name].includes(owner);
  // The form keeps the version that it last saw, so that it overwrites nobody's change, and can retry a sign-in that failed to begin.
  const seen = useRef(stored);
  const form = useForm<Draft>({
    initialValues: draftOf(server, stored?.value),
    validate: { name: matches(/^([a-z0-9][a-z0-9-]*)?$/, 'Use lowercase letters, digits and hyphens.') },
  });
  const leaves = maySignIn && !form.values.keepSecrets && leadsToSignIn(form.values);
  const save = useAct(
    async (draft: Draft) => {
      const name = seen.current?.value.name ?? nameOf(draft);
      const params = paramsOf(tenant, { server: server.name, name, owner });
      seen.current = tagged(
        await api.PUT(CONNECTION_PATH, { params, body: specOf(draft), headers: guarding(seen.current) }),
      );
      const connection = seen.current.value;
      const onward = onwardOf(connection);
      await (leaves ? beginSignIn(tenant, connection, onward) : navigate(onward.done));
    },
    { form, reads: leaves, done: leaves ? undefined : 'Connection saved' },
  );

  return (
    <form onSubmit={form.onSubmit((draft) => save.mutate(draft))}>
      <Stack maw={760}>
        <Panel
          title={stored ? 'Account' : 'New account'}
          description={`Its credentials are for ${server.host ?? server.name}. Sluice encrypts them, and shows them to no person or model.`}
        >
          <SimpleGrid cols={{ base: 1, sm: 2 }} verticalSpacing="sm">
            <TextInput
              label="Label"
              description="What people and models know it by."
              placeholder={`Work ${server.name}`}
              required
              maxLength={60}
              {...form.getInputProps('label')}
            />
            <TextInput
              label="Name"
              description="How a call chooses it. It cannot be changed."
              placeholder={form.values.label && nameOf(form.values)}
              disabled={stored !== undefined}
              {...form.getInputProps('name')}
            />
          </SimpleGrid>
          {stored && (
            <Checkbox
              label="Keep the stored credentials"
              {...form.getInputProps('keepSecrets', { type: 'checkbox' })}
            />
          )}
          {!form.values.keepSecrets && <CredentialFields form={form} server={server} />}
        </Panel>
        <ProblemAlert error={save.error} />
        <Button type="submit" mr="auto" loading={save.isPending}>
          {leaves ? 'Continue to sign in' : 'Save connection'}
        </Button>
      </Stack>
    </form>
  );
}
