import type { UseQueryResult } from '@tanstack/react-query';
import { DataTable, type DataTableProps } from './data-table.tsx';
import { Loaded } from './loaded.tsx';

interface LoadedTableProps<Row> extends Omit<DataTableProps<Row>, 'rows'> {
  readonly query: UseQueryResult<Row[], unknown>;
  readonly select?: (rows: Row[]) => Row[];
}

export function LoadedTable<Row>({ query, select, ...table }: LoadedTableProps<Row>) {
  return <Loaded query={query}>{(rows) => <DataTable rows={select?.(rows) ?? rows} {...table} />}</Loaded>;
}
