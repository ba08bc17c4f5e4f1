import { Button, Group, Stack, Text, Title } from '@mantine/core';
import { api, type Schemas } from '../api/client.ts';
import { useTenant } from '../api/session.ts';
import { nullIfMissing } from '../api/tagged.ts';
import { useAct } from '../api/use-act.ts';
import { CodeBlock } from '../ui/code-block.tsx';
import { confirm } from '../ui/dialogs.tsx';
import { whole } from '../ui/numbers.ts';

const ROUTE = '/v1/tenants/{tenant}/audit/payloads/{id}';

/** Each reading is itself recorded, so it happens only on request, and is never repeated unasked. */
export function Payload({ id }: { id: string }) {
  const request = { params: { path: { ...useTenant().path, id } } };
  const read = useAct(() => api.GET(ROUTE, request).then(({ data }) => data!, nullIfMissing), { reads: true });
  const erase = useAct(() => api.DELETE(ROUTE, request).catch(nullIfMissing));
  const askToErase = () =>
    confirm({
      title: 'Erase this payload?',
      text: "The call's arguments and result are deleted for good. Its record stays.",
      verb: 'Erase',
      onConfirm: erase.mutate,
    });
  const isAbsent = read.data === null || erase.data === null;
  return (
    <Stack gap="xs">
      <Title order={3}>Payload</Title>
      {isAbsent && <Text c="dimmed">None is kept. Capture was off, or it has expired or been erased.</Text>}
      {erase.data && <Text c="dimmed">The payload is erased.</Text>}
      {!isAbsent && !erase.data && (
        <>
          {read.data ? (
            <>
              <Part label="Arguments" part={read.data.arguments} />
              <Part label="Result" part={read.data.result} />
            </>
          ) : (
            <Text c="dimmed">The call's arguments and result, if they were captured. Reading them is recorded.</Text>
          )}
          <Group gap="xs">
            {!read.data && (
              <Button variant="default" size="xs" loading={read.isPending} onClick={() => read.mutate()}>
                Read the payload
              </Button>
            )}
            <Button variant="default" size="xs" c="red" loading={erase.isPending} onClick={askToErase}>
              Erase the payload
            </Button>
          </Group>
        </>
      )}
    </Stack>
  );
}

function Part({ label, part }: { label: string; part: Schemas['AuditPayload']['result'] }) {
  if (!part) return null;
  const isCut = 'start' in part;
  return (
    <>
      <Text c="dimmed">
        {isCut ? `${label}: only the start was kept, of a length of ${whole(part.length)}` : label}
      </Text>
      <CodeBlock label={label}>{isCut ? part.start : JSON.stringify(part.value, null, 2)}</CodeBlock>
    </>
  );
}
