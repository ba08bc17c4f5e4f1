import { TagsInput } from '@mantine/core';
import { useMemo } from 'react';
import { useTenant } from '../../api/session.ts';
import { useList } from '../../api/use-list.ts';
import type { FieldProps } from './field.ts';

export function PatternsInput({ value = [], ...props }: FieldProps<string[]>) {
  const { path } = useTenant();
  const tools = useList('/v1/tenants/{tenant}/tools', { path }).data;
  const suggestions = useMemo(
    () => [
      '*',
      ...new Set([
        ...(tools ?? []).map(({ server }) => `${server}/*`),
        ...(tools ?? []).map(({ server, tool }) => `${server}/${tool}`),
      ]),
    ],
    [tools],
  );
  return (
    <TagsInput
      {...props}
      value={value}
      data={suggestions}
      limit={8}
      placeholder={value.length > 0 ? undefined : 'server/tool, with * as the wildcard'}
    />
  );
}
