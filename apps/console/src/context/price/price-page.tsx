import { useLocalStorage } from '@mantine/hooks';
import { Navigate } from 'react-router';
import { rest } from '../../api/client.ts';
import { useTenant } from '../../api/session.ts';
import { Empty } from '../../ui/empty.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { ContextPage } from '../context-page.tsx';
import { CatalogPanel, RolesPanel, ServersPanel } from './price-panels.tsx';
import { EXAMPLE_RATE, monthlyAt } from './rate.ts';
import { RatePanel } from './rate-panel.tsx';

export default function PricePage() {
  const { to, can } = useTenant();
  if (!can('config:read')) return <Navigate to={to('context', 'windows')} replace />;
  return (
    <ContextPage tab="price">
      <Prices />
    </ContextPage>
  );
}

function Prices() {
  const { path } = useTenant();
  const query = rest.useQuery('get', '/v1/tenants/{tenant}/previews/catalog', { params: { path } });
  const [rate, setRate] = useLocalStorage({
    key: 'sluice-rate',
    defaultValue: EXAMPLE_RATE,
    getInitialValueInEffect: false,
  });
  const monthly = monthlyAt(rate);
  return (
    <Loaded query={query}>
      {({ catalog, servers, roles }) =>
        catalog.tools === 0 ? (
          <Empty title="No tools to price">Add a server, and this page shows what its tools cost to list.</Empty>
        ) : (
          <>
            <RatePanel rate={rate} onChange={setRate} />
            <CatalogPanel catalog={catalog} monthly={monthly} />
            <ServersPanel servers={servers} monthly={monthly} />
            <RolesPanel roles={roles} monthly={monthly} />
          </>
        )
      }
    </Loaded>
  );
}
