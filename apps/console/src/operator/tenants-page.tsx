import { Button, Pagination, TextInput } from '@mantine/core';
import { Search } from 'lucide-react';
import { useState } from 'react';
import { Link } from 'react-router';
import type { Schemas } from '../api/client.ts';
import { useList } from '../api/use-list.ts';
import { type Column, DataTable } from '../ui/data-table.tsx';
import { Empty } from '../ui/empty.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { TextLink } from '../ui/text-link.tsx';
import { Time } from '../ui/time.tsx';
import { useUrlState } from '../ui/use-url-state.ts';
import { DeletedTenants } from './deleted-tenants.tsx';
import { TenantState } from './tenant-state.tsx';

type Tenant = Schemas['Tenant'];

const PAGE_ROWS = 50;

const COLUMNS: readonly Column<Tenant>[] = [
  { title: 'Name', cell: ({ name }) => <TextLink to={`/operator/tenants/${name}`}>{name}</TextLink> },
  { title: 'Title', wide: true, cell: ({ title }) => title },
  { title: 'State', cell: (tenant) => <TenantState tenant={tenant} /> },
  { title: 'Made', wide: true, cell: ({ createdAt }) => <Time value={createdAt} /> },
  {
    title: 'Open',
    kind: 'actions',
    cell: ({ name }) => (
      <Button component={Link} to={`/t/${name}`} variant="default" size="compact-sm" aria-label={`Open ${name}`}>
        Open
      </Button>
    ),
  },
];

export default function TenantsPage() {
  const query = useList('/v1/tenants', {});
  const [search, setSearch] = useUrlState('search');
  return (
    <Page
      title="Tenants"
      description="Each has its own servers, people and audit log."
      actions={
        <Button component={Link} to="/operator/tenants/_new">
          Make a tenant
        </Button>
      }
    >
      <TextInput
        type="search"
        aria-label="Find a tenant"
        placeholder="Find a tenant"
        maw={320}
        leftSection={<Search size={14} />}
        defaultValue={search}
        onChange={({ target }) => setSearch(target.value)}
      />
      <Loaded query={query}>
        {(tenants) => <Matches key={search} tenants={tenants} search={search.toLowerCase()} />}
      </Loaded>
      <DeletedTenants search={search.toLowerCase()} />
    </Page>
  );
}

function Matches({ tenants, search }: { tenants: readonly Tenant[]; search: string }) {
  const [page, setPage] = useState(1);
  const matches = tenants.filter(({ name, title }) => name.includes(search) || title.toLowerCase().includes(search));
  const empty = search ? (
    <Empty title="No tenant matches" />
  ) : (
    <Empty title="No tenants yet">Make one for each team or customer.</Empty>
  );
  return (
    <>
      <DataTable
        label="Tenants"
        rows={matches.slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS)}
        keyOf={({ id }) => id}
        columns={COLUMNS}
        empty={empty}
      />
      <Pagination
        total={Math.ceil(matches.length / PAGE_ROWS)}
        value={page}
        onChange={setPage}
        withControls={false}
        hideWithOnePage
      />
    </>
  );
}
