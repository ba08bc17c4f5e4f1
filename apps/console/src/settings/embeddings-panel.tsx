import { Alert, Badge, Button, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { api, type Schemas } from '../api/client.ts';
import { useTenant } from '../api/session.ts';
import { guarding, nullIfMissing, type Tagged, tagged } from '../api/tagged.ts';
import { useAct } from '../api/use-act.ts';
import { FormPanel } from '../forms/form-panel.tsx';
import { REQUIRED } from '../forms/input-props.ts';
import { type Pairs, recordOf, SecretPairs } from '../forms/secret-pairs.tsx';
import { confirm } from '../ui/dialogs.tsx';
import { Loaded } from '../ui/loaded.tsx';

const ROUTE = '/v1/tenants/{tenant}/embeddings';
const COLORS = { embedding: 'blue', ready: 'green', failing: 'red' } as const;
const REFRESH_MS = 5000;

export function EmbeddingsPanel() {
  const { path } = useTenant();
  const query = useQuery({
    queryKey: ['embeddings', path],
    queryFn: () => api.GET(ROUTE, { params: { path } }).then(tagged, nullIfMissing),
    refetchInterval: ({ state }) => (state.data ? REFRESH_MS : false),
  });
  return <Loaded query={query}>{(current) => <Service key={current?.etag} current={current} />}</Loaded>;
}

function Service({ current }: { current: Tagged<Schemas['Embedder']> | null }) {
  const { path, can } = useTenant();
  const request = { params: { path }, headers: guarding(current) };
  const remove = useAct(() => api.DELETE(ROUTE, request), { done: 'The embeddings service is removed.' });
  const askToRemove = () =>
    confirm({
      title: 'Remove the embeddings service?',
      text: 'Its stored headers and all vectors are deleted.',
      verb: 'Remove',
      onConfirm: remove.mutate,
    });
  const service = current?.value;
  return (
    <FormPanel
      title="Embeddings service"
      description="An OpenAI-compatible API, for the hybrid ranker. It is sent tools' descriptions and callers' queries."
      actions={
        service && (
          <>
            <Badge color={COLORS[service.status]}>{service.status}</Badge>
            {can('settings:write') && (
              <Button variant="default" size="xs" loading={remove.isPending} onClick={askToRemove}>
                Remove
              </Button>
            )}
          </>
        )
      }
      stored={{ url: service?.url ?? '', model: service?.model ?? '', headers: null as Pairs }}
      save={({ headers, ...spec }) => api.PUT(ROUTE, { ...request, body: { ...spec, headers: recordOf(headers) } })}
    >
      {(form) => (
        <>
          {service?.error && <Alert color="red">{service.error}</Alert>}
          <TextInput
            label="URL"
            placeholder="https://embeddings.example.com/v1"
            {...REQUIRED}
            {...form.getInputProps('url')}
          />
          <TextInput label="Model" {...REQUIRED} {...form.getInputProps('model')} />
          <SecretPairs
            noun="Header"
            description="Encrypted, and never shown. Give them again if the host changes."
            storedNames={service?.secretNames ?? []}
            value={form.values.headers}
            onChange={(pairs) => form.setFieldValue('headers', pairs)}
          />
        </>
      )}
    </FormPanel>
  );
}
