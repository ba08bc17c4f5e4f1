import { Button } from '@mantine/core';
import { useAct } from '../api/use-act.ts';
import { confirm } from '../ui/dialogs.tsx';

export function Revoke({ what, loss, act }: { what: string; loss: string; act: () => Promise<unknown> }) {
  const { mutate, isPending } = useAct(act, { done: 'Revoked' });
  const ask = () => confirm({ title: `Revoke ${what}?`, text: loss, verb: 'Revoke', onConfirm: () => mutate() });
  return (
    <Button
      variant="subtle"
      color="red"
      size="compact-sm"
      loading={isPending}
      aria-label={`Revoke ${what}`}
      onClick={ask}
    >
      Revoke
    </Button>
  );
}
