import { Button } from '@mantine/core';
import { api, type Schemas } from '../../api/client.ts';
import { useTenant } from '../../api/session.ts';
import { useAct } from '../../api/use-act.ts';
import { confirm } from '../../ui/dialogs.tsx';
import { titleOf } from './title.ts';

export function RevokeButton({ of: key }: { of: Schemas['Key'] }) {
  const { path, can } = useTenant();
  const revoke = useAct(
    () => api.DELETE('/v1/tenants/{tenant}/keys/{id}', { params: { path: { ...path, id: key.id } } }),
    { done: 'Revoked the key' },
  );
  if (!can('access:write')) return null;
  const ask = () =>
    confirm({
      title: `Revoke ${titleOf(key)}?`,
      text: `Whatever uses this key of ${key.principal} is refused from its next call. This can't be undone.`,
      verb: 'Revoke key',
      onConfirm: () => revoke.mutate(),
    });
  return (
    <Button
      variant="subtle"
      color="red"
      size="compact-sm"
      loading={revoke.isPending}
      aria-label={`Revoke ${titleOf(key)}`}
      onClick={ask}
    >
      Revoke
    </Button>
  );
}
