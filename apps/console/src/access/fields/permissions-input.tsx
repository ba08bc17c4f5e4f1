import { MultiSelect } from '@mantine/core';
import { type Permission, useSession } from '../../api/session.ts';
import type { FieldProps } from './field.ts';

type Given = Permission | '*';

/** Offers only the person's own, since nobody gives a permission that they lack. */
export function PermissionsInput({ value = [], ...props }: FieldProps<Given[]>) {
  const { permissions } = useSession();
  const offered = [...new Set([...permissions, ...value])].filter((permission) => permission !== '*');
  return <MultiSelect {...props} searchable data={[...offered, { value: '*', label: '* (all)' }]} value={value} />;
}
