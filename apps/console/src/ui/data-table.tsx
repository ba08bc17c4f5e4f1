import { Box, Table, VisuallyHidden } from '@mantine/core';
import type { ReactNode } from 'react';

export interface Column<Row> {
  readonly title: string;
  readonly cell: (row: Row) => ReactNode;
  /** Both kinds of column stand to the right, and `actions` hides the title. */
  readonly kind?: 'number' | 'actions';
  /** A wide column is left out at a phone's width. */
  readonly wide?: boolean;
}

export interface DataTableProps<Row> {
  readonly label: string;
  readonly rows: readonly Row[];
  readonly keyOf: (row: Row) => string | number;
  readonly columns: readonly Column<Row>[];
  readonly empty: ReactNode;
}

export function DataTable<Row>({ label, rows, keyOf, columns, empty }: DataTableProps<Row>) {
  if (rows.length === 0) return empty;
  const place = ({ kind, wide }: Column<Row>) => ({
    ta: kind && ('right' as const),
    visibleFrom: wide ? 'sm' : undefined,
  });
  return (
    <Box pos="relative" style={{ overflowX: 'auto' }} tabIndex={0} role="group" aria-label={label}>
      <Table highlightOnHover aria-label={label}>
        <Table.Thead>
          <Table.Tr>
            {columns.map((column) => (
              <Table.Th key={column.title} c="dimmed" fw={500} {...place(column)}>
                {column.kind === 'actions' ? <VisuallyHidden>{column.title}</VisuallyHidden> : column.title}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row) => (
            <Table.Tr key={keyOf(row)}>
              {columns.map((column) => (
                <Table.Td key={column.title} {...place(column)}>
                  {column.cell(row)}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Box>
  );
}
