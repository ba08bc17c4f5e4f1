import { MultiSelect } from '@mantine/core';
import { type Permission, useSession } from '../../api/session.ts';
import type { FieldProps } from './field.ts';

type Given = Permission | '*';

/** The input offers only the person's own permissions, since nobody gives one that they lack. */
export function PermissionsInput({ value = [], ...props }: FieldProps<Given[]>) {
  const { permissions } = useSession();
  const offered = [...new Set([...permissions, ...value])].filter((permission) => permission !== '*');
  return <MultiSelect {...props} searchable data={[...offered, { value: '*', label: '* (all)' }]} value={value} />;
}
