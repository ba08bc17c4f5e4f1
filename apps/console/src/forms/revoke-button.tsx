import { Button } from '@mantine/core';
import { useAct } from '../api/use-act.ts';
import { confirm } from '../ui/dialogs.tsx';

interface RevokeButtonProps {
  readonly what: string;
  readonly loss: string;
  readonly act: () => Promise<unknown>;
  readonly verb?: string;
  readonly done?: string;
}

export function RevokeButton({ what, loss, act, verb = 'Revoke', done = 'Revoked' }: RevokeButtonProps) {
  const { mutate, isPending } = useAct(act, { done });
  const ask = () => confirm({ title: `Revoke ${what}?`, text: loss, verb, onConfirm: () => mutate() });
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
