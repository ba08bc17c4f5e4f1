import type { Schemas } from '../api/client.ts';

export type ToolRow = Schemas['Tool'] & { readonly calls: number; readonly searched: string };

export type Filters = Readonly<Record<'q' | 'server' | 'effect' | 'show' | 'sort', string>>;

export const SHOWN: Record<string, { label: string; has: (row: ToolRow) => boolean }> = {
  on: { label: 'On', has: ({ status }) => status === 'approved' },
  off: { label: 'Off', has: ({ status }) => status === 'disabled' },
  held: { label: 'Held', has: ({ status }) => status === 'held' },
  rejected: { label: 'Rejected', has: ({ status }) => status === 'rejected' },
  stopped: { label: 'Stopped', has: ({ status }) => status === 'stopped' },
  variants: { label: 'Variants', has: ({ variantOf }) => variantOf !== undefined },
  advice: { label: 'With advice', has: ({ adviceCount }) => adviceCount > 0 },
};

export function rowsOf(tools: readonly Schemas['Tool'][], usage: readonly Schemas['Usage'][]): ToolRow[] {
  const calls = new Map(usage.map((row) => [`${row.server}/${row.tool}`, row.calls]));
  return tools.map((tool) => {
    const id = `${tool.server}/${tool.tool}`;
    return { ...tool, calls: calls.get(id) ?? 0, searched: `${id} ${tool.name} ${tool.description}`.toLowerCase() };
  });
}

export function selectRows(rows: readonly ToolRow[], { q, server, effect, show, sort }: Filters): ToolRow[] {
  const words = q.toLowerCase().split(/\s+/);
  const found = rows.filter(
    (row) =>
      (!server || row.server === server) &&
      (!effect || row.effect === effect) &&
      (SHOWN[show]?.has?.(row) ?? true) &&
      words.every((word) => row.searched.includes(word)),
  );
  return sort === 'tokens' || sort === 'calls' ? found.toSorted((a, b) => b[sort] - a[sort]) : found;
}
