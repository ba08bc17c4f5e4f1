import { Select } from '@mantine/core';
import { useNavigate, useParams } from 'react-router';
import { useList } from '../api/use-list.ts';

const ALL = '/operator/tenants';

export function TenantSwitch() {
  const { tenant } = useParams();
  const navigate = useNavigate();
  const names = useList('/v1/tenants', {}).data?.map(({ name }) => name) ?? [];
  return (
    <Select
      aria-label="Tenant"
      size="xs"
      w={180}
      searchable
      limit={50}
      allowDeselect={false}
      data={[{ value: ALL, label: 'All tenants' }, ...names.map((name) => ({ value: `/t/${name}`, label: name }))]}
      value={tenant ? `/t/${tenant}` : ALL}
      onChange={(address) => void navigate(address!)}
    />
  );
}
