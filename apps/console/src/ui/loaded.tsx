import { Skeleton, Stack } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ProblemAlert } from './problem-alert.tsx';

interface LoadedProps<Data> {
  readonly query: UseQueryResult<Data, unknown>;
  readonly children: (data: Data) => ReactNode;
}

export function Loaded<Data>({ query, children }: LoadedProps<Data>) {
  const { data, error, refetch } = query;
  if (data === undefined && !error) {
    return (
      <Stack gap="xs" role="status" aria-label="Loading" aria-busy>
        <Skeleton h={28} />
        <Skeleton h={28} />
        <Skeleton h={28} w="60%" />
      </Stack>
    );
  }
  return (
    <>
      <ProblemAlert error={error} onRetry={() => void refetch()} />
      {data !== undefined && children(data)}
    </>
  );
}
