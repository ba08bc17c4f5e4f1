import { Button, Group, Text } from '@mantine/core';
import { api, type Schemas } from '../api/client.ts';
import { guarding, type Tagged } from '../api/tagged.ts';
import { useAct } from '../api/use-act.ts';
import { confirm } from '../ui/dialogs.tsx';
import { Panel } from '../ui/panel.tsx';

type Tenant = Schemas['Tenant'];

interface Props {
  readonly current: Tagged<Tenant>;
  readonly restored: NonNullable<Tenant['restored']>;
}

export function ResumeTenant({ current, restored }: Props) {
  const { name } = current.value;
  const decide = useAct((body: { suspended: boolean; revokeKeys?: true }) =>
    api.PATCH('/v1/tenants/{tenant}', { params: { path: { tenant: name } }, headers: guarding(current), body }),
  );
  const askToRevoke = () =>
    confirm({
      title: `Revoke every key of ${name}?`,
      text: "All its keys, agents' clients and OAuth grants stop for good, its administrators' too. You then make new ones.",
      verb: 'Revoke and resume',
      onConfirm: () => decide.mutate({ suspended: false, revokeKeys: true }),
    });
  return (
    <Panel title="Restored from a backup">
      <Text>
        This tenant is as it was on {new Date(restored.asOf).toLocaleString()}, and its keys and sinks wait for you.
        {restored.wasSuspended && ' It was suspended at that time already.'} Open it and repeat what was taken away
        since: revoked keys, removed people, changed passwords, narrowed roles, freezes and deleted sinks. If you
        can&apos;t tell which keys were revoked, revoke them all.
      </Text>
      <Group gap="xs">
        <Button disabled={decide.isPending} onClick={askToRevoke}>
          Revoke every key and resume
        </Button>
        <Button variant="default" disabled={decide.isPending} onClick={() => decide.mutate({ suspended: false })}>
          Resume with its keys
        </Button>
        <Button variant="default" disabled={decide.isPending} onClick={() => decide.mutate({ suspended: true })}>
          Keep it suspended, and start its sinks
        </Button>
      </Group>
    </Panel>
  );
}
