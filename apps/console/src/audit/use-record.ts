import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useTenant } from '../api/session.ts';
import { type AuditRecord, readRecords } from './log.ts';

/** A link can be followed before its record is sealed. */
const SEAL_SECONDS = 2;

export function useRecord(id: string): UseQueryResult<AuditRecord | null> {
  const { tenant } = useTenant();
  return useQuery({
    queryKey: ['audit-record', tenant, id],
    queryFn: async ({ signal }) => (await readRecords(tenant, { id, wait: SEAL_SECONDS }, signal)).items[0] ?? null,
  });
}
