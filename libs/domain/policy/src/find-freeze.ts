import { type Freeze, freezePath, type FreezeTarget } from '@sluice/contracts';

interface Act {
  readonly actors: readonly string[];
  readonly server: string | undefined;
  readonly writes: boolean;
}

/** Finds the freeze that stops an act. A freeze of all calls comes first, so that a model isn't led to try a read instead. */
export function findFreeze(freezes: ReadonlyMap<string, Freeze>, { actors, server, writes }: Act): Freeze | undefined {
  if (freezes.size === 0) return undefined;
  const targets: FreezeTarget[] = [
    { of: 'tenant', name: null },
    ...actors.map((name) => ({ of: 'principal', name }) as const),
    ...(server === undefined ? [] : [{ of: 'server', name: server } as const]),
  ];
  const holding = targets.flatMap((target) => freezes.get(freezePath(target)) ?? []);
  return holding.find(({ stops }) => stops === 'all') ?? (writes ? holding[0] : undefined);
}
