import type { Author, Draft } from '@sluice/audit';
import type { RecordKind } from '@sluice/contracts';
import type { Snapshot } from '@sluice/tenants';
import type { KoaContextWithOIDC } from 'oidc-provider';

/** One tenant, as its authorization server needs it. */
export interface Realm {
  readonly id: string;
  readonly name: string;
  /** The snapshot holds every write that had returned when it was asked for. */
  current(): Promise<Snapshot>;
  record(kind: RecordKind, author: Author, fields: Pick<Draft, 'target' | 'detail'>): Promise<void>;
}

/** The address that Fastify worked out, which knows which proxies to trust. */
export function sourceIpOf(ctx: KoaContextWithOIDC): string {
  return ctx.get('x-forwarded-for');
}
