import { Button, Drawer } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { api } from '../api/client.ts';
import { useTenant } from '../api/session.ts';
import { guarding, type Tagged } from '../api/tagged.ts';
import { useAct } from '../api/use-act.ts';
import { useDelete } from '../api/use-delete.ts';
import { confirm, showSecret } from '../ui/dialogs.tsx';
import { Facts } from '../ui/facts.tsx';
import { Panel } from '../ui/panel.tsx';
import { SinkForm } from './sink-form.tsx';
import {
  ENCODINGS,
  FORMATS,
  FRAMINGS,
  type Sink,
  SINK_TYPES,
  TEXT_FIELDS,
  type TextField,
  typeFieldsOf,
} from './sink-types.ts';

export function ReceiverPanel({ current, canWrite }: { current: Tagged<Sink>; canWrite: boolean }) {
  const { tenant, to, can } = useTenant();
  const sink = current.value;
  const { ack, ca, framing, encoding, intervalSeconds, tags, ...texts } = typeFieldsOf(sink);
  const params = { path: { tenant, name: sink.name } };
  const [editing, edit] = useDisclosure();
  const rotate = useAct(() => api.POST('/v1/tenants/{tenant}/sinks/{name}/rotate', { params }), {
    onDone: ({ data }) => showSecret('New signing secret', data!.secret!),
  });
  const remove = useDelete(
    () => api.DELETE('/v1/tenants/{tenant}/sinks/{name}', { params, headers: guarding(current) }),
    { done: 'The sink is deleted.', list: to('sinks') },
  );
  const askToRotate = () =>
    confirm({
      title: 'Rotate the signing secret?',
      text: 'The present secret signs too for 24 hours. Give the receiver the new one before then.',
      verb: 'Rotate',
      onConfirm: rotate.mutate,
    });
  const askToDelete = () =>
    confirm({
      title: `Delete ${sink.name}?`,
      text: 'Delivery stops, and its secrets and its place in the log are lost. The log stays.',
      verb: 'Delete',
      onConfirm: remove.mutate,
    });

  const actions = (
    <>
      {can('audit:read') && (
        <Button variant="default" size="xs" onClick={edit.open}>
          Edit
        </Button>
      )}
      {sink.type === 'webhook' && (
        <Button variant="default" size="xs" loading={rotate.isPending} onClick={askToRotate}>
          Rotate the secret
        </Button>
      )}
      <Button variant="default" size="xs" c="red" loading={remove.isPending} onClick={askToDelete}>
        Delete
      </Button>
    </>
  );
  return (
    <Panel title="Receiver" actions={canWrite && actions}>
      <Facts
        facts={{
          Type: SINK_TYPES[sink.type].label,
          URL: sink.url,
          Format: FORMATS[sink.format ?? 'native'],
          Records: describeFilter(sink.filter),
          ...Object.fromEntries(
            Object.entries(TEXT_FIELDS).map(([field, label]) => [label, texts[field as TextField]]),
          ),
          Framing: framing && FRAMINGS[framing],
          Encoding: encoding && ENCODINGS[encoding],
          'Seconds between writes': intervalSeconds?.toString(),
          Tags: tags?.join(', '),
          Acknowledgment: ack ? 'Waited for' : null,
          'Certificate authority': ca && 'Its own',
          'Stored secrets': sink.secretNames.join(', ') || null,
        }}
      />
      <Drawer title={`Edit ${sink.name}`} opened={editing} onClose={edit.close}>
        <SinkForm current={current} onSaved={edit.close} />
      </Drawer>
    </Panel>
  );
}

function describeFilter({ kinds, decision, servers, alerts }: Sink['filter'] = {}): string {
  const conditions = [
    kinds && `of kind ${kinds.join(' or ')}`,
    servers && `about ${servers.join(' or ')}`,
    decision && `that were ${decision}`,
  ].filter(Boolean);
  if (conditions.length === 0) return alerts ? 'Only alerts' : 'All';
  return `Those ${conditions.join(', ')}${alerts ? ', and every alert' : ''}`;
}
