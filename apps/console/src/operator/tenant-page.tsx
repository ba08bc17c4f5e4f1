import { Button, Modal, NumberInput } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { Link, useParams } from 'react-router';
import { api, type Schemas } from '../api/client.ts';
import { guarding, type Tagged, useTagged } from '../api/tagged.ts';
import { useAct } from '../api/use-act.ts';
import { FormPanel } from '../forms/form-panel.tsx';
import { WHOLE_NUMBER } from '../forms/input-props.ts';
import { confirm } from '../ui/dialogs.tsx';
import { Facts } from '../ui/facts.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { Panel } from '../ui/panel.tsx';
import { Time } from '../ui/time.tsx';
import { DeleteTenant } from './delete-tenant.tsx';
import { ResumeTenant } from './resume-tenant.tsx';
import { TenantState } from './tenant-state.tsx';

type Tenant = Schemas['Tenant'];

export default function TenantPage() {
  const name = useParams().name!;
  const query = useTagged(['tenant', name], () =>
    api.GET('/v1/tenants/{tenant}', { params: { path: { tenant: name } } }),
  );
  const open = query.data && (
    <Button component={Link} to={`/t/${name}`}>
      Open
    </Button>
  );
  return (
    <Page
      title={name}
      parent={{ label: 'Tenants', to: '/operator/tenants' }}
      badge={query.data && <TenantState tenant={query.data.value} />}
      actions={open}
    >
      <Loaded query={query}>{(current) => <Controls current={current} />}</Loaded>
    </Page>
  );
}

const LIMIT_LABELS = {
  callsPerMinute: 'Calls a minute',
  tokensPerHour: 'Tokens an hour',
  maxResultTokens: 'Tokens in a result',
  maxServers: 'Servers',
  maxPrincipals: 'Principals',
};
type LimitField = keyof typeof LIMIT_LABELS;

function Controls({ current }: { current: Tagged<Tenant> }) {
  const { name, title, mcpUrl, createdAt, suspended, restored, limits } = current.value;
  const patch = (body: Partial<Pick<Tenant, 'suspended' | 'limits'>>) =>
    api.PATCH('/v1/tenants/{tenant}', { params: { path: { tenant: name } }, headers: guarding(current), body });
  const suspend = useAct((next: boolean) => patch({ suspended: next }));
  const askToSuspend = () =>
    confirm({
      title: `Suspend ${name}?`,
      text: 'All its keys are refused until you lift this. Nothing is deleted.',
      verb: 'Suspend',
      onConfirm: () => suspend.mutate(true),
    });
  const [deleting, deletion] = useDisclosure();
  const actions = (
    <>
      {!restored && (
        <Button
          variant="default"
          size="xs"
          loading={suspend.isPending}
          onClick={suspended ? () => suspend.mutate(false) : askToSuspend}
        >
          {suspended ? 'Lift the suspension' : 'Suspend'}
        </Button>
      )}
      <Button variant="default" size="xs" c="red" onClick={deletion.open}>
        Delete
      </Button>
    </>
  );
  return (
    <>
      {restored && <ResumeTenant current={current} restored={restored} />}
      <Panel title="About" actions={actions}>
        <Facts facts={{ Title: title, 'MCP address': mcpUrl, Made: <Time value={createdAt} /> }} />
      </Panel>
      <FormPanel
        title="Limits"
        description="For the whole tenant. The rates come on top of each principal's own."
        stored={mapLimits((field) => limits[field] ?? ('' as const))}
        save={(typed) => patch({ limits: { ...limits, ...mapLimits((field) => limitOf(typed[field])) } })}
      >
        {(form) =>
          Object.entries(LIMIT_LABELS).map(([field, label]) => (
            <NumberInput
              key={field}
              label={label}
              placeholder="No limit"
              {...WHOLE_NUMBER}
              {...form.getInputProps(field)}
            />
          ))
        }
      </FormPanel>
      <Modal title={`Delete ${name}?`} opened={deleting} onClose={deletion.close}>
        <DeleteTenant current={current} />
      </Modal>
    </>
  );
}

const limitOf = (typed: number | '') => (typed === '' ? undefined : typed);

function mapLimits<Value>(valueOf: (field: LimitField) => Value): Record<LimitField, Value> {
  const fields = Object.keys(LIMIT_LABELS) as LimitField[];
  return Object.fromEntries(fields.map((field) => [field, valueOf(field)])) as Record<LimitField, Value>;
}
