import { useQuery, useQueryClient } from '@tanstack/react-query';
import { useTenant } from '../api/session.ts';
import { useAct } from '../api/use-act.ts';
import type { Filters } from './filters.ts';
import { type AuditQuery, type AuditRecord, readRecords } from './log.ts';
import { PAGE_RECORDS, type Span, withNewer, withOlder } from './span.ts';

const WAIT_SECONDS = 30;
const REST_MS = 500;
const RETRY_MS = 5000;

/** The newest records that match, growing upwards while `live`, and downwards on demand. */
export function useRecords(filters: Filters, live: boolean) {
  const { tenant } = useTenant();
  const client = useQueryClient();
  const queryKey = ['audit', tenant, filters];
  const shown = () => client.getQueryData<Span<AuditRecord>>(queryKey)?.items ?? [];
  const change = (next: (span: Span<AuditRecord>) => Span<AuditRecord>) =>
    client.setQueryData<Span<AuditRecord>>(queryKey, (span) => span && next(span));

  async function read(query: AuditQuery, signal?: AbortSignal): Promise<Span<AuditRecord>> {
    const { items, nextCursor } = await readRecords(
      tenant,
      { ...filters, ...query, order: 'desc', limit: PAGE_RECORDS },
      signal,
    );
    return { items, hasOlder: nextCursor !== null };
  }

  // Sealed records never change, and fetching them again would lose the reader's place.
  const records = useQuery({ queryKey, queryFn: ({ signal }) => read({}, signal), staleTime: 'static', gcTime: 0 });

  const tail = useQuery({
    // With `live` in the key, a pause aborts the request that is waiting.
    queryKey: ['audit-tail', tenant, filters, live],
    async queryFn({ signal, queryKey: own }) {
      // After a failure the request doesn't wait, so that the error goes as soon as Sluice is back.
      const wait = client.getQueryState(own)?.error ? 0 : WAIT_SECONDS;
      const newer = await read({ after: shown()[0]?.seq ?? 0, wait }, signal);
      change((span) => withNewer(span, newer));
      return null;
    },
    enabled: live && records.isSuccess,
    refetchInterval: ({ state }) => (state.error ? RETRY_MS : REST_MS),
    gcTime: 0,
  });

  const older = useAct(
    async () => {
      const oldest = shown().at(-1)!;
      const page = await read({ cursor: oldest.seq });
      change((span) => (span.items.at(-1)?.seq === oldest.seq ? withOlder(span, page) : span));
    },
    { reads: true },
  );

  return { records, older, tailError: tail.error };
}
