import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { ApiError } from './client.ts';

export interface Tagged<Value> {
  readonly value: Value;
  readonly etag: string;
}

export function tagged<Value>({ data, response }: { data?: Value; response: Response }): Tagged<Value> {
  return { value: data!, etag: response.headers.get('etag')! };
}

/** Headers for a write that must not overwrite a newer change or, for a new thing, one of the same name. */
export function guarding(current: { readonly etag: string } | null | undefined): Record<string, string> {
  return current ? { 'if-match': current.etag } : { 'if-none-match': '*' };
}

export function nullIfMissing(error: unknown): null {
  if (error instanceof ApiError && error.problem.code === 'resource.not_found') return null;
  throw error;
}

/** The value is not cached once it is off screen, so that a form never starts from an old copy. */
export function useTagged<Value>(
  key: readonly string[],
  read: () => Promise<{ data?: Value; response: Response }>,
  refetchInterval?: number,
): UseQueryResult<Tagged<Value>> {
  return useQuery({
    queryKey: ['tagged', ...key],
    queryFn: async () => tagged(await read()),
    gcTime: 0,
    refetchInterval,
  });
}
